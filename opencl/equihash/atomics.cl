/* For timing: uses a board as a round of Equihash does, at scattered places. */
#define WORDS 512

KERNEL void use_board(global uint *boards, uint turns)
{
    DECLARE_BOARD(board, WORDS, boards);
    for (uint i = item_id(); i < WORDS; i += GROUP_SIZE)
        board[i] = i;
    board_barrier();
    uint state = get_global_id(0), sum = 0;
    for (uint turn = 0; turn < turns; turn++) {
        state = state * 0x9e3779b1 + 1;
        sum += atomic_xchg(&board[state / (UINT_MAX / WORDS + 1)], turn);
    }
    if (sum == UINT_MAX) /* never, but the compiler cannot know that */
        atomic_inc(boards);
}
