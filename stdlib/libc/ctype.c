// Classes of characters (C17 7.4), in the "C" locale.

#define IS_BETWEEN(c, first, last) ((unsigned)(c) - (first) <= (last) - (first))
#define TO_LOWER(c) (IS_BETWEEN(c, 'A', 'Z') ? (c) + 'a' - 'A' : (c))
#define TO_UPPER(c) (IS_BETWEEN(c, 'a', 'z') ? (c) + 'A' - 'a' : (c))

int isascii(int c) { return IS_BETWEEN(c, 0, 127); }
int isupper(int c) { return IS_BETWEEN(c, 'A', 'Z'); }
int islower(int c) { return IS_BETWEEN(c, 'a', 'z'); }
int isdigit(int c) { return IS_BETWEEN(c, '0', '9'); }
int isprint(int c) { return IS_BETWEEN(c, ' ', '~'); }
int isgraph(int c) { return IS_BETWEEN(c, '!', '~'); }
int isalpha(int c) { return isupper(c) || islower(c); }
int isalnum(int c) { return isalpha(c) || isdigit(c); }
int isxdigit(int c) { return isdigit(c) || IS_BETWEEN(TO_LOWER(c), 'a', 'f'); }
int ispunct(int c) { return isgraph(c) && !isalnum(c); }
int iscntrl(int c) { return isascii(c) && !isprint(c); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int isspace(int c) { return c == ' ' || IS_BETWEEN(c, '\t', '\r'); }
int tolower(int c) { return TO_LOWER(c); }
int toascii(int c) { return c & 127; }
int toupper(int c) { return TO_UPPER(c); }
