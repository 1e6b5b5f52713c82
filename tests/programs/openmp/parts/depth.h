// Included twice, so that one text defines both a function and its variant.
static int depth(void) { return DEPTH; }
