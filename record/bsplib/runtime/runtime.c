/* The runtime is one translation unit, so that it adds no names to a program but those of bsp.h. */
#define _GNU_SOURCE
#define GONG_BSP_NO_LINES
#include "bsp.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Each part uses only those above it. */
#include "system.c"

#include "state.c"

#include "outbox.c"

#include "shared.c"

#include "relay.c"

#include "registry.c"

#include "queue.c"

#include "transfer.c"

#include "log.c"

#include "sync.c"

#include "probe.c"

#include "ranks.c"
