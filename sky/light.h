// Linear light as one vector, laid out as texels_to_light() writes it: red, green, blue, unused.
#pragma once

typedef float Light __attribute__((vector_size(16), may_alias));
