// These macros tell the vendor's build which instances of a template kernel to compile. Here
// `vusim cc --kernel 'NAME<ARGUMENTS>'` names the instance, so they expand to nothing.
#pragma once

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
