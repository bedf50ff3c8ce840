#include "class.h"

#include "gradebook.h"
#include "marking.h"
#include "parallel.h"
#include "temporary_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* In memory that a job's process shares with this one. */
typedef struct {
    pid_t pid; /* 0 when the slot is free */
    const submission *work;
    bool is_done, was_kept;
    classay_error error;
} job_slot;

/* Every run of this user's on the machine locks the same file, so shards also time in turn. */
static int open_turn_file(void)
{
    g_autofree char *path = g_strdup_printf("%s/classay-timing-%u", g_get_tmp_dir(), getuid());
    const int file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    struct stat found;
    return fstat(file, &found) == 0 && found.st_uid == geteuid() ? file : -1;
}

static bool still_holds(const json_t *earlier, const json_t *fresh)
{
    const json_t *devices[] = {json_object_get(earlier, "device"),
                               json_object_get(fresh, "device")};
    return json_equal(json_object_get(earlier, "fingerprint"),
                      json_object_get(fresh, "fingerprint")) &&
           json_equal(json_object_get(earlier, "assignment"),
                      json_object_get(fresh, "assignment")) &&
           strcmp(text_field(devices[0], "name"), text_field(devices[1], "name")) == 0 &&
           strcmp(text_field(devices[0], "driver"), text_field(devices[1], "driver")) == 0 &&
           !json_object_get(earlier, "provisional");
}

static classay_status do_job(const assignment *task, const sandbox_setup *box, bool marks_again,
                             job_slot *slot)
{
    const submission *work = slot->work;
    classay_error *error = &slot->error;
    json_auto_t *earlier = NULL;
    if (gradebook_read_mark(task->out, work->stem, &earlier, error) != CLASSAY_OK)
        return error->status;
    const int turn = open_turn_file();
    if (turn < 0 && rubric_has(&task->rules, SPEED_GROUP))
        return CLASSAY_FAIL(error, CLASSAY_IO_ERROR, "cannot make a lock file of one's own in %s",
                            g_get_tmp_dir());

    int archive;
    if (memory_file_open("submission", &archive, error) != CLASSAY_OK)
        return error->status;
    g_autofree char *fingerprint = NULL;
    classay_error unreadable = {0};
    submission_pack(work, task->out, task->rules.limits.disk_mib, archive, &fingerprint,
                    &unreadable);
    /* Work that was once read keeps its mark: the permissions may well be the teacher's doing. */
    if (unreadable.status == CLASSAY_NO_DEVICE ||
        (unreadable.status == CLASSAY_IO_ERROR && json_object_get(earlier, "fingerprint")))
        return (*error = unreadable).status;

    json_auto_t *mark = new_mark(task, work);
    set_text_field(mark, "fingerprint", fingerprint);
    slot->was_kept = !marks_again && still_holds(earlier, mark);
    /* A merge takes the mark that was last seen to hold. */
    json_object_set_new(slot->was_kept ? earlier : mark, "checked_at",
                        json_integer(g_get_real_time()));
    if (slot->was_kept)
        return gradebook_write_mark(task->out, work->stem, earlier, error);

    if (unreadable.status != CLASSAY_OK) {
        set_text_field(mark, "problem", unreadable.message);
        json_array_append(json_object_get(mark, "flags"), json_object_get(mark, "problem"));
    } else if (mark_submission(task, box, work, archive, turn, mark, error) != CLASSAY_OK) {
        return error->status;
    }
    add_scores(task, mark);
    return *task->run.interrupted ? CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "interrupted")
                                  : gradebook_write_mark(task->out, work->stem, mark, error);
}

/* Jobs get cores of their own. A GPU's memory cannot be shared out like that, so there one
 * submission could fail another, and one job is the default. */
static unsigned count_jobs(const assignment *task, unsigned wanted, size_t submissions)
{
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    const sandbox_limits *limits = &task->rules.limits;
    const double fitting =
        host_memory_bytes() / (double)((limits->memory_mib + 4 * limits->disk_mib) << 20);
    const bool is_on_gpu = task->run.device && !(task->run.device->type & CL_DEVICE_TYPE_CPU);
    const double jobs = wanted > 0 ? wanted : is_on_gpu ? 1 : fitting;
    return (unsigned)fmax(1, fmin(fmin(jobs, CPU_COUNT(&cores)), (double)submissions));
}

static void start_job(const assignment *task, const class_plan *plan, job_slot *slots,
                      unsigned count, const submission *work)
{
    sandbox_setup box = task->box;
    box.shares = count;
    for (box.share = 0; slots[box.share].pid;)
        box.share++;
    job_slot *slot = &slots[box.share];
    *slot = (job_slot){.work = work};
    const pid_t pid = fork();
    if (pid < 0)
        g_error("cannot start a job: %s", g_strerror(errno));
    if (pid > 0) {
        slot->pid = pid;
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    slot->is_done = do_job(task, &box, plan->marks_again, slot) == CLASSAY_OK;
    _exit(EXIT_SUCCESS);
}

static classay_status finish_job(const assignment *task, const class_plan *plan, job_slot *slots,
                                 unsigned count, classay_error *error)
{
    job_slot *slot = NULL;
    while (!slot) {
        for (job_slot *next = slots; next < slots + count && !slot; next++) {
            if (next->pid && *task->run.interrupted)
                kill(next->pid, SIGKILL); /* its sandbox ends by itself */
            if (next->pid && waitpid(next->pid, NULL, WNOHANG) != 0)
                slot = next;
        }
        g_usleep(slot ? 0 : 2000);
    }
    slot->pid = 0;
    if (!slot->is_done && !*task->run.interrupted)
        return CLASSAY_FAIL(error, CLASSAY_NO_DEVICE, "%s was not marked: %s", slot->work->name,
                            slot->error.status ? slot->error.message : "its job was killed");
    json_auto_t *mark = NULL;
    const classay_status status =
        slot->is_done ? gradebook_read_mark(task->out, slot->work->stem, &mark, error) : CLASSAY_OK;
    if (mark && status == CLASSAY_OK)
        plan->watch(mark, slot->was_kept, plan->user);
    return status;
}

classay_status mark_class(assignment *task, const GPtrArray *submissions, const class_plan *plan,
                          classay_error *error)
{
    if (submissions->len > 1)
        assignment_store_trials(task);
    /* With no bubblewrap, this keeps a submission out of the memory that holds the answers. */
    prctl(PR_SET_DUMPABLE, !task->box.trusts_container);

    const unsigned count = count_jobs(task, plan->jobs, submissions->len);
    job_slot *slots = mmap(NULL, count * sizeof *slots, PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (slots == MAP_FAILED)
        return CLASSAY_FAIL(error, CLASSAY_OUT_OF_MEMORY, "no memory for the jobs");
    classay_status status = CLASSAY_OK;
    for (guint next = 0, running = 0;;) {
        if (running < count && next < submissions->len && status == CLASSAY_OK &&
            !*task->run.interrupted) {
            start_job(task, plan, slots, count, submissions->pdata[next++]);
            running++;
        } else if (running > 0) {
            const classay_status ended =
                finish_job(task, plan, slots, count, status == CLASSAY_OK ? error : NULL);
            status = status == CLASSAY_OK ? ended : status;
            running--;
        } else {
            break;
        }
    }
    munmap(slots, count * sizeof *slots);
    prctl(PR_SET_DUMPABLE, 1);
    return status;
}
