/* Part of <weft/kernel.h>: turns a list of (type, name) pairs into declarations and calls. */
#ifndef WEFT_KERNEL_ARGUMENTS_H
#define WEFT_KERNEL_ARGUMENTS_H

#define WEFT_PARAMETER_(type, name) type name WEFT_UNUSED
#define WEFT_MEMBER_(type, name) type name;
#define WEFT_PACK_(type, name) weft_args_.name = name;
#define WEFT_UNPACK_(type, name) weft_args_->name

/* Both apply `f` to every pair. A list has commas between the results. */
#define WEFT_EACH_(f, ...) WEFT_MAP_(__VA_ARGS__)(f, WEFT_NOTHING_, __VA_ARGS__)
#define WEFT_LIST_(f, ...) WEFT_MAP_(__VA_ARGS__)(f, WEFT_COMMA_, __VA_ARGS__)

#define WEFT_NOTHING_()
#define WEFT_COMMA_() ,
#define WEFT_13TH_(a, b, c, d, e, f, g, h, i, j, k, l, chosen, ...) chosen
#define WEFT_MAP_(...)                                                                             \
  WEFT_13TH_(__VA_ARGS__, WEFT_MAP12_, WEFT_MAP11_, WEFT_MAP10_, WEFT_MAP9_, WEFT_MAP8_,           \
             WEFT_MAP7_, WEFT_MAP6_, WEFT_MAP5_, WEFT_MAP4_, WEFT_MAP3_, WEFT_MAP2_, WEFT_MAP1_, )
#define WEFT_MAP1_(f, between, pair) f pair
#define WEFT_MAP2_(f, between, pair, ...) f pair between() WEFT_MAP1_(f, between, __VA_ARGS__)
#define WEFT_MAP3_(f, between, pair, ...) f pair between() WEFT_MAP2_(f, between, __VA_ARGS__)
#define WEFT_MAP4_(f, between, pair, ...) f pair between() WEFT_MAP3_(f, between, __VA_ARGS__)
#define WEFT_MAP5_(f, between, pair, ...) f pair between() WEFT_MAP4_(f, between, __VA_ARGS__)
#define WEFT_MAP6_(f, between, pair, ...) f pair between() WEFT_MAP5_(f, between, __VA_ARGS__)
#define WEFT_MAP7_(f, between, pair, ...) f pair between() WEFT_MAP6_(f, between, __VA_ARGS__)
#define WEFT_MAP8_(f, between, pair, ...) f pair between() WEFT_MAP7_(f, between, __VA_ARGS__)
#define WEFT_MAP9_(f, between, pair, ...) f pair between() WEFT_MAP8_(f, between, __VA_ARGS__)
#define WEFT_MAP10_(f, between, pair, ...) f pair between() WEFT_MAP9_(f, between, __VA_ARGS__)
#define WEFT_MAP11_(f, between, pair, ...) f pair between() WEFT_MAP10_(f, between, __VA_ARGS__)
#define WEFT_MAP12_(f, between, pair, ...) f pair between() WEFT_MAP11_(f, between, __VA_ARGS__)

#endif
