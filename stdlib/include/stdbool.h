/* The Boolean type (C17 7.18). */

#ifndef __OMPCC_STDBOOL_H
#define __OMPCC_STDBOOL_H

/* These are keywords since C23. */
#if __STDC_VERSION__ < 202311L
#define bool _Bool
#define true 1
#define false 0
#endif

#define __bool_true_false_are_defined 1

#endif
