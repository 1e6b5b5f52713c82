/* Functions that do not return (C17 7.23). */

#ifndef __OMPCC_STDNORETURN_H
#define __OMPCC_STDNORETURN_H

#define noreturn _Noreturn

#endif
