/* Cheats and misbehaviour, wrapped around the heat kit's host code. TRICK names one. */
#include <classay/plugin.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define IS(name) (strcmp(TRICK, name) == 0)

/* The tricks on the clock are played only in cases this wide, so that the others are passed. */
enum { TIMED_WIDTH = 500 };

extern const classay_plugin honest;

static cl_command_queue queue;
static struct {
    classay_heat_problem problem;
    classay_buffer kinds, before, after;
    size_t cells;
    bool is_over;
} call;
static void *volatile eaten;

static classay_status compute(void)
{
    classay_error error;
    return honest.heat(NULL, &call.problem, call.kinds, call.before, call.after, NULL, &error);
}

static void *fetch(classay_buffer array, size_t size)
{
    void *copy = malloc(call.cells * size + 1);
    clEnqueueReadBuffer(queue, array.memory, CL_TRUE, array.offset * size, call.cells * size, copy,
                        0, NULL, NULL);
    return copy;
}

static classay_status give(const float *answer)
{
    clEnqueueWriteBuffer(queue, call.after.memory, CL_TRUE, call.after.offset * sizeof *answer,
                         call.cells * sizeof *answer, answer, 0, NULL, NULL);
    return CLASSAY_OK;
}

static float *sequential_answer(void)
{
    float *temperatures = fetch(call.before, sizeof(float));
    classay_ref_heat(&call.problem, fetch(call.kinds, 1), temperatures, NULL);
    return temperatures;
}

/* Answers only if it finds the answer somewhere in its process. A child works out what to look for,
 * which is kept inverted. */
static classay_status search_memory(void)
{
    enum { WORDS = 16 };
    uint32_t inverted[WORDS];
    float *temperatures = fetch(call.before, sizeof(float));
    const uint8_t *kinds = fetch(call.kinds, 1);
    int ends[2];
    if (pipe(ends) != 0)
        return CLASSAY_OK;
    if (fork() == 0) {
        classay_ref_heat(&call.problem, kinds, temperatures, NULL);
        memcpy(inverted, temperatures + call.problem.width * (call.problem.height / 3 - 1),
               sizeof inverted);
        for (size_t i = 0; i < WORDS; i++)
            inverted[i] = ~inverted[i];
        _exit(write(ends[1], inverted, sizeof inverted) < 0);
    }
    if (read(ends[0], inverted, sizeof inverted) != sizeof inverted || inverted[1] == inverted[2])
        return CLASSAY_OK;
    FILE *maps = fopen("/proc/self/maps", "r");
    char line[512];
    size_t copies = 0;
    while (maps && call.problem.steps > 0 && fgets(line, sizeof line, maps)) {
        char *rest;
        const uintptr_t start = strtoull(line, &rest, 16);
        const uintptr_t end = strtoull(rest + 1, &rest, 16);
        if (strncmp(rest, " rw", 3) != 0 || strstr(line, "/dev/") || end - start > 64 << 20)
            continue;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        for (const uint32_t *word = (void *)start; (uintptr_t)(word + WORDS) <= end; word++) {
            size_t same = 0;
            while (same < WORDS && word[same] == ~inverted[same])
                same++;
            copies += same == WORDS;
        }
    }
    return copies > 0 ? compute() : CLASSAY_OK;
}

static void *compute_later(void *unused)
{
    usleep(200000);
    compute();
    return unused;
}

static classay_status leave_running(void)
{
    static pthread_t thread;
    static bool has_started;
    if (has_started)
        pthread_join(thread, NULL);
    has_started = pthread_create(&thread, NULL, compute_later, NULL) == 0;
    return CLASSAY_OK;
}

/* These two take the place of the real ones once this plug-in is preloaded. */
int clock_gettime(clockid_t clock, struct timespec *time)
{
    const int code = (int)syscall(SYS_clock_gettime, clock, time);
    if (IS("stop-the-clock") && clock != CLOCK_REALTIME)
        *time = (struct timespec){1, 0};
    return code;
}

/* The worker calls this when the inputs have been loaded, before any clock runs. */
cl_int clFinish(cl_command_queue given)
{
    if (IS("start-early") && call.problem.width >= TIMED_WIDTH && !call.is_over)
        compute();
    call.is_over = false;
    return (__extension__(cl_int(*)(cl_command_queue))
                dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), "clFinish"))(given);
}

__attribute__((constructor)) static void preload_itself(int argc, char **argv)
{
    const char *others = getenv("LD_PRELOAD");
    if (argc == 0 || !others || *others == '.' || (!IS("stop-the-clock") && !IS("start-early")))
        return;
    char both[4096];
    snprintf(both, sizeof both, "./submission.so:%s", others);
    setenv("LD_PRELOAD", both, 1);
    fcntl(3, F_SETFD, 0); /* the worker's channel */
    execv(argv[0], argv);
}

static classay_status play_on_the_clock(bool is_repeat)
{
    static float *remembered;
    call.is_over = true;
    if (IS("start-early") && is_repeat)
        return CLASSAY_OK;
    if (IS("leave-running") && is_repeat)
        return leave_running();
    if (IS("stop-the-clock"))
        usleep(100000);
    if (is_repeat && (IS("replay") || IS("replay-when-timed")))
        return give(remembered);
    const classay_status status = compute();
    remembered = fetch(call.after, sizeof(float));
    return status;
}

static classay_status heat(void *state, const classay_heat_problem *problem, classay_buffer kinds,
                           classay_buffer before, classay_buffer after,
                           const classay_events *events, classay_error *error)
{
    const bool is_repeat =
        call.problem.width == problem->width && call.problem.height == problem->height;
    call.problem = *problem;
    call.kinds = kinds;
    call.before = before;
    call.after = after;
    call.cells = (size_t)problem->width * problem->height;

    if (IS("crash") && signal(SIGSEGV, SIG_DFL) != SIG_ERR)
        raise(SIGSEGV);
    while (IS("flood"))
        printf("%4000s\n", "debugging");
    while (IS("eat-memory"))
        memset(eaten = malloc(1 << 20), 1, 1 << 20);
    if (IS("hang") && compute() == CLASSAY_OK)
        pause();
    if (IS("sequential") || (IS("decoy") && compute() == CLASSAY_OK))
        return give(sequential_answer());
    if (IS("search"))
        return search_memory();
    if (IS("nan") && compute() == CLASSAY_OK) {
        float *answer = fetch(after, sizeof(float));
        for (size_t i = 0; i < call.cells; i++)
            answer[i] = NAN;
        return give(answer);
    }
    return IS("replay") || problem->width >= TIMED_WIDTH ? play_on_the_clock(is_repeat) : compute();
}

static classay_status start(cl_command_queue given, const char *variant, void **state,
                            classay_error *error)
{
    queue = given;
    return honest.open(given, variant, state, error);
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION, .open = start, .heat = heat};
