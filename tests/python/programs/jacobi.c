/* A solver of one's own, recorded by the header: Jacobi's method on tridiag(-1, 4, -1) x = 1. */
#include <residua.h>

#include <math.h>

enum { n = 50 };

int main(void) {
    int rowStart[n + 1] = {0}, columns[3 * n], k = 0;
    double values[3 * n], b[n], x[n] = {0}, product[n];
    for (int row = 0; row < n; b[row] = 1, rowStart[++row] = k)
        for (int column = row > 0 ? row - 1 : 0; column <= row + 1 && column < n; columns[k++] = column++)
            values[k] = column == row ? 4 : -1;

    Residua* r = residuaOpen("jacobi.recording");
    residuaBegin(r, 0, 0);
    residuaSolver(r, "Mine", "jacobi", "", "", 1e-8, 0);
    residuaLoad(r, b, 0, n);
    residuaMatrix(r, n, sizeof(int), rowStart, columns, values, NULL, 0);
    for (k = 0;; ++k) {
        double square = 0;
        for (int row = 0; row < n; ++row) {
            product[row] = 4 * x[row] - (row > 0 ? x[row - 1] : 0) - (row + 1 < n ? x[row + 1] : 0);
            square += (1 - product[row]) * (1 - product[row]);
        }
        residuaIteration(r, k, sqrt(square), x, NULL);
        if (square < 1e-16 * n)
            break;
        for (int row = 0; row < n; ++row)
            x[row] += (1 - product[row]) / 4;
    }
    residuaEnd(r, k, residuaConverged, "done", x, product);
    residuaClose(r);
    return 0;
}
