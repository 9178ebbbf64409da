// From a call and a sky to an encoded picture.
#pragma once

#include "api/call.h"
#include "api/shot.h"

// Everything that decides a picture's bytes, but the sky's texels.
typedef struct {
    Shot shot; // aimed, and with its size and format settled
    Material material;
    bool negotiated;    // the format was chosen by the Accept header
    char fallback[200]; // a correction to report, if the sky's own effect is gone
} Order;

// Reads the call's query, and holds it to the server's limits and to those of its key.
bool order_read(const Call *call, Order *order, Error *error);

// Completes the order for a sky: its material under the overrides, and its best view.
bool order_fit(const Call *call, const Record *record, Order *order, Error *error);

Digest order_etag(const Call *call, const Record *record, const Order *order);

// Makes the picture the body of the reply. `chain` is as in library_draw().
bool picture_make(Call *call, const Record *record, const Chain *chain, const Order *order,
                  Error *error);
