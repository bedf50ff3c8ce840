/* Follows the caller's operator. That comes after the kernels, so its macros cannot change them. */
#ifdef OP_custom
static VALUE classay_custom(VALUE classay_earlier, VALUE classay_later)
{
    return combine(classay_earlier, classay_later);
}
#endif
