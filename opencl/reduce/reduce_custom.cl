/* Follows the caller's operator. That comes after the kernels, so its macros cannot change them. */
#ifdef OP_custom
static VALUE classay_custom(VALUE classay_earlier, VALUE classay_later)
{
#if defined(POCL_DEVICE_ADDRESS_BITS) && __clang_major__ == 18
    /* PoCL 6.0 aborts if it can simplify a chain of some operators: its issue 1608. */
    const volatile VALUE classay_opaque = classay_earlier;
    classay_earlier = classay_opaque;
#endif
    return combine(classay_earlier, classay_later);
}
#endif
