#ifndef CLASSAY_H
#define CLASSAY_H

#include <classay/dot.h>
#include <classay/equihash.h>
#include <classay/heat.h>
#include <classay/reduce.h>

#endif
