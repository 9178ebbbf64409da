// Reads S3's replies, which are elements that hold either text or other elements.
#pragma once

#include "base/bytes.h"

// Called as each element ends, with its path, such as "/Error/Code", and its text.
typedef void XmlVisitor(void *context, const char *path, const char *text);

// False if the document is malformed or cut short.
bool xml_visit(Bytes document, XmlVisitor *visit, void *context);
