#define NCURSES_WIDECHAR 1
#include <curses.h>

// What ncurses offers only as macros or mutable globals, which Swift cannot use.
static const attr_t curses_bold = A_BOLD;
static const attr_t curses_dim = A_DIM;
static const attr_t curses_reverse = A_REVERSE;

static inline bool curses_start(void) { return newterm(NULL, stdout, stdin) != NULL; }
static inline WINDOW *curses_window(void) { return stdscr; }
