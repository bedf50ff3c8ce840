#include "textbook.h"

#include <stdio.h>
#include <string.h>

static const textbook_form *find_form(const textbook_form *forms, const char *name)
{
    while (forms->name && strcmp(forms->name, name) != 0)
        forms++;
    return forms->name ? forms : NULL;
}

static classay_status open_textbook(cl_command_queue queue, const char *variant, void **state,
                                    classay_error *error)
{
    static textbook self;
    *state = &self;
    const int length = (int)strcspn(variant, ",");
    snprintf(self.form, sizeof self.form, "%.*s", length, variant);
    if (!find_form(dot_forms, self.form) && !find_form(reduce_forms, self.form) &&
        !find_form(heat_forms, self.form) && !find_form(equihash_forms, self.form))
        return CLASSAY_FAIL(error, CLASSAY_BAD_ARGUMENT, "there is no textbook form \"%s\"",
                            self.form);
    char settings[256];
    snprintf(settings, sizeof settings, "shape=gpu%s", variant + length);
    return classay_create(queue, settings, &self.handle, error);
}

static void close_textbook(void *state)
{
    classay_destroy(((textbook *)state)->handle);
}

classay_call textbook_begin(const textbook *self, const textbook_form *forms, const char **options,
                            const classay_events *events, classay_error *error)
{
    classay_call call = classay_call_begin(self->handle, events, error);
    const textbook_form *form = find_form(forms, self->form);
    *options = form ? form->options : "";
    if (!form)
        CALL_FAIL(&call, CLASSAY_UNSUPPORTED, "this algorithm has no form \"%s\"", self->form);
    return call;
}

const classay_plugin classay_subject = {
    .version = CLASSAY_PLUGIN_VERSION,
    .name = "textbook",
    .open = open_textbook,
    .close = close_textbook,
    .dot = textbook_dot,
    .reduce = textbook_reduce,
    .heat = textbook_heat,
    .equihash_solve = textbook_equihash,
};
