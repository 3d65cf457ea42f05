#include <libxml/xmlversion.h>

// The system's ICU headers clash with Foundation's copy of them. This hides only the last members of a struct that
// we never touch.
#undef LIBXML_ICU_ENABLED

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
