// The library under test. The build sets DELAY_US from the file that the planted commit changes.
#include <unistd.h>

void work(void) { usleep(DELAY_US); }
