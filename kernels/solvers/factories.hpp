#pragma once

// What each method's file gives the table in methods.cpp.

#include "kernels/solvers/methods.hpp"

namespace residua {

Factory<IterativeMethod> jacobiFactory();
Factory<IterativeMethod> gaussSeidelFactory();
Factory<IterativeMethod> sorFactory();
Factory<IterativeMethod> gabpFactory();
Factory<IterativeMethod> gabpSyncFactory();
Factory<IterativeMethod> cgFactory();
Factory<IterativeMethod> bicgstabFactory();
Factory<IterativeMethod> qmrcgstabFactory();
Factory<IterativeMethod> gmresFactory();

Factory<Preconditioner> jacobiPreconditionerFactory();
Factory<Preconditioner> ssorFactory();
Factory<Preconditioner> iluFactory();
Factory<Preconditioner> gabpPreconditionerFactory();
Factory<Preconditioner> amgFactory();

} // namespace residua
