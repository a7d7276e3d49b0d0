#pragma once

// What each method's file gives the table in methods.cpp.

#include "kernels/solvers/methods.hpp"

namespace residua {

Factory<Iteration> jacobiFactory();
Factory<Iteration> gaussSeidelFactory();
Factory<Iteration> sorFactory();
Factory<Iteration> gabpFactory();
Factory<Iteration> gabpSyncFactory();
Factory<Iteration> cgFactory();
Factory<Iteration> bicgstabFactory();
Factory<Iteration> qmrcgstabFactory();
Factory<Iteration> gmresFactory();

Factory<Preconditioner> jacobiPreconditionerFactory();
Factory<Preconditioner> ssorFactory();
Factory<Preconditioner> iluFactory();
Factory<Preconditioner> gabpPreconditionerFactory();
Factory<Preconditioner> amgFactory();

} // namespace residua
