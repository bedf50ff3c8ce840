#include "equihash_algorithm.h"

/* Room for far more solutions than any nonce has: the mean is about two. */
enum { SOLUTIONS_PER_NONCE = 8, SPARE_SOLUTIONS = 256 };

/* The nonce is random, or random but for a run of 0xff that the first step carries through. */
enum { RANDOM, CARRY };
static const char *const nonce_names[] = {"random", "carry", NULL};

static void use_vector(trial *self, case_id *id, const char *name)
{
    classay_equihash_puzzle *puzzle = &self->work.equihash.puzzle;
    const equihash_vector *vector = g_hash_table_lookup(self->vectors->by_name, name);
    if (vector && vector->puzzle.params.n == puzzle->params.n)
        self->recipe.vector = vector;
    if (self->recipe.vector)
        *puzzle = self->recipe.vector->puzzle;
    else
        case_id_refuse(id, "there is no vector %s for %s; is --vectors missing?", name,
                       id->flavour);
    self->work.equihash.nonces = 1;
}

void equihash_plan(trial *self, case_id *id)
{
    classay_equihash_puzzle *puzzle = &self->work.equihash.puzzle;
    g_autofree char *vector = case_text(id, "vector");
    g_autofree char *personal = vector ? NULL : case_text(id, "personal");
    classay_error error;
    if (equihash_parse_params(id->flavour, personal, &puzzle->params, &error) != CLASSAY_OK) {
        case_id_refuse(id, "%s", error.message);
        return;
    }
    if (vector) {
        use_vector(self, id, vector);
    } else {
        puzzle->input_size = (size_t)case_integer(id, "input", 108, 0, 1 << 24);
        self->work.equihash.nonces = (uint64_t)case_integer(id, "nonces", 1, 0, 1 << 20);
        self->recipe.pattern = case_choice(id, "nonce", nonce_names, RANDOM);
    }

    const uint64_t nonces = self->work.equihash.nonces;
    const uint64_t room = SOLUTIONS_PER_NONCE * nonces + SPARE_SOLUTIONS;
    trial_declare(self, EQUIHASH_INPUT, "input", INPUT, puzzle->input_size, 1);
    trial_declare(self, EQUIHASH_STEPS, "steps", OUTPUT, room, sizeof(uint64_t));
    trial_declare(self, EQUIHASH_INDICES, "indices", OUTPUT, room << puzzle->params.k,
                  sizeof(uint32_t));
    trial_declare(self, EQUIHASH_COUNT, "count", ANSWER, 1, sizeof(uint64_t));

    const double leaves = 2 << classay_equihash_digit_bits(&puzzle->params);
    self->operations = (double)nonces * (10 * leaves + 20000) * puzzle->params.k;
    self->amount = (double)nonces;
    self->oracle_bytes = 20 * leaves * (puzzle->params.k + 1);

    /* Each table is written and read once. A row has the bits still to match, and a parent's name.
     */
    for (unsigned table = 0; table < puzzle->params.k; table++) {
        const double bits = puzzle->params.n - table * classay_equihash_digit_bits(&puzzle->params);
        self->demand.bytes_read += (double)nonces * leaves * (bits / 8 + sizeof(uint32_t));
    }
    self->demand.bytes_written = self->demand.bytes_read;
}

void equihash_fill(trial *self, random_source *source)
{
    classay_equihash_puzzle *puzzle = &self->work.equihash.puzzle;
    const equihash_vector *vector = self->recipe.vector;
    uint8_t *input = trial_array(self, EQUIHASH_INPUT);
    puzzle->input = input;
    for (size_t i = 0; i < puzzle->input_size; i++)
        input[i] = vector ? vector->puzzle.input[i] : (uint8_t)random_bits(source);
    for (size_t i = 0; i < sizeof puzzle->nonce && !vector; i++)
        puzzle->nonce[i] =
            self->recipe.pattern == CARRY && i < 21 ? 0xff : (uint8_t)random_bits(source);
}
