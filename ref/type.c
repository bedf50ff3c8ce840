#include <classay/type.h>

const char *const classay_type_names[] = {"i32", "u32", "i64", "u64", "f32", "f64", NULL};
