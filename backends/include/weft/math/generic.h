/* Part of <weft/math/inline.h>, which includes it once per type. Each file uses those above it. */
#include <weft/math/arithmetic.h>

#include <weft/math/exponentials.h>

#include <weft/math/logarithms.h>

#include <weft/math/powers.h>
#include <weft/math/trigonometry.h>
