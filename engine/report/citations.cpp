#include "engine/report/citations.hpp"

#include "engine/base/text.hpp"
#include "kernels/solvers/methods.hpp"

#include <algorithm>

namespace residua {
namespace {

struct MethodCitation {
    std::string_view usedBy; ///< names with blanks between them; one that ends in @gpu counts only there
    Publication paper;
};

constexpr MethodCitation sources[] = {
    {"jacobi +jacobi",
     {"Jacobi", "C. G. J. Jacobi. Ueber eine neue Auflösungsart der bei der Methode der kleinsten Quadrate "
                "vorkommenden lineären Gleichungen. Astronomische Nachrichten 22, 297–306, 1845."}},
    {"streamed", {"Jacobi beyond the GPU's memory", "Llano-Ríos and others, 2018."}},
    {"gauss-seidel +ssor",
     {"Gauss-Seidel and SSOR", "Y. Saad. Iterative Methods for Sparse Linear Systems, 2nd edition. SIAM, 2003."}},
    {"rb-sor",
     {"SOR", "D. Young. Iterative methods for solving partial difference equations of elliptic type. Transactions of "
             "the American Mathematical Society 76(1), 92–111, 1954."}},
    {"rb-sor gauss-seidel@gpu",
     {"Red/black SOR", "E. Konstantinidis and Y. Cotronis. Accelerating the red/black SOR method using GPUs with CUDA. "
                       "Parallel Processing and Applied Mathematics (PPAM), 2011."}},
    {"gabp gabp-sync +gabp",
     {"GaBP", "O. Shental, P. H. Siegel, J. K. Wolf, D. Bickson and D. Dolev. Gaussian belief propagation solver for "
              "systems of linear equations. IEEE International Symposium on Information Theory, 1863–1867, 2008."}},
    {"cg",
     {"CG", "M. R. Hestenes and E. Stiefel. Methods of conjugate gradients for solving linear systems. Journal of "
            "Research of the National Bureau of Standards 49(6), 409–436, 1952."}},
    {"bicgstab qmrcgstab",
     {"BiCGSTAB",
      "H. A. van der Vorst. Bi-CGSTAB: a fast and smoothly converging variant of Bi-CG for the solution of "
      "nonsymmetric linear systems. SIAM Journal on Scientific and Statistical Computing 13(2), 631–644, 1992."}},
    {"qmrcgstab",
     {"QMRCGSTAB",
      "T. F. Chan, E. Gallopoulos, V. Simoncini, T. Szeto and C. H. Tong. A quasi-minimal residual variant "
      "of the Bi-CGSTAB algorithm for nonsymmetric systems. SIAM Journal on Scientific Computing 15(2), "
      "338–347, 1994."}},
    {"qmrcgstab@gpu", {"QMRCGSTAB on a GPU", "Yang and others, 2009."}},
    {"gmres",
     {"GMRES", "Y. Saad and M. H. Schultz. GMRES: a generalized minimal residual algorithm for solving nonsymmetric "
               "linear systems. SIAM Journal on Scientific and Statistical Computing 7(3), 856–869, 1986."}},
    {"+ilu",
     {"ILU", "J. A. Meijerink and H. A. van der Vorst. An iterative solution method for linear systems of which the "
             "coefficient matrix is a symmetric M-matrix. Mathematics of Computation 31(137), 148–162, 1977."}},
    {"+amg",
     {"AMG", "P. Vaněk, J. Mandel and M. Brezina. Algebraic multigrid by smoothed aggregation for second and fourth "
             "order elliptic problems. Computing 56(3), 179–196, 1996."}},
    {"sparse-lu",
     {"Sparse LU", "J. W. Demmel, S. C. Eisenstat, J. R. Gilbert, X. S. Li and J. W. H. Liu. A supernodal approach to "
                   "sparse partial pivoting. SIAM Journal on Matrix Analysis and Applications 20(3), 720–755, 1999."}},
    {"scc:tarjan scc:auto",
     {"Tarjan",
      "R. Tarjan. Depth-first search and linear graph algorithms. SIAM Journal on Computing 1(2), 146–160, 1972."}},
    {"scc:fb scc:auto",
     {"Forward-Backward", "L. K. Fleischer, B. Hendrickson and A. Pınar. On identifying strongly connected components "
                          "in parallel. Lecture Notes in Computer Science 1800, 505–511, 2000."}},
    {"scc:coloring scc:auto",
     {"Colouring", "S. Orzan. On distributed verification and verified distribution. PhD thesis, Vrije Universiteit "
                   "Amsterdam, 2004."}},
    {"scc:obf",
     {"OBF", "Barnat and Moravec. Parallel algorithms for finding SCCs in implicitly given graphs. FMICS/PDMC, 2006."}},
    {"scc:fb scc:coloring scc:obf scc:auto@gpu",
     {"Components in parallel",
      "Barnat, Bauch, Brim and Češka. Computing strongly connected components in parallel on CUDA. IPDPS, 2011."}},
};

} // namespace

std::vector<Publication> citationsOf(const Study& study) {
    std::vector<std::string> used;
    const auto use = [&](const std::string& name, Device device) {
        used.insert(used.end(), {name, name + (device.isGpu() ? "@gpu" : "")});
    };
    for (const auto& run : study.runs) {
        const Method method = Method::parse(run->method);
        use(std::string(method.info->name), run->device);
        if (method.preconditioner != nullptr)
            use("+" + std::string(method.preconditioner->name), run->device);
        if (run->streaming)
            use("streamed", run->device);
    }
    if (study.decomposition)
        for (const ComponentRun& run : study.decomposition->runs)
            use("scc:" + run.algorithm, run.device);

    std::vector<Publication> papers;
    for (const MethodCitation& source : sources)
        if (std::ranges::any_of(used, [&](const std::string& name) { return isOneOf(name, source.usedBy); }))
            papers.push_back(source.paper);
    return papers;
}

} // namespace residua
