// The plain loop for each game in benches/relatives. Nothing is stored on disk.
//   g++ -O3 -march=native relatives.cpp -o relatives && ./relatives NAME MAX grundy|outcome
// MAX, which is n below, is the largest bound of the board. It prints two numbers:
//   the count of P-positions                    grundy measure TABLE 'count where P'
//   grundy:  the sum of the values              grundy measure TABLE 'sum of G'
//   outcome: the sum of the heaps of each P     grundy measure TABLE 'sum of x + y where P'
// Each loop lists the options, and for outcomes stops at the first that is P.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <type_traits>
#include <vector>
using std::gcd;
using std::max;
using std::min;
using std::vector;

static unsigned long long p_count, checksum;

// Holds Grundy values if G, and else outcomes: 0 for P and 1 for N.
template <bool G, bool Misere = false> struct Board {
    vector<std::conditional_t<G, uint16_t, uint8_t>> values;
    vector<long> stamps = vector<long>(65536, -1);
    explicit Board(long size) : values(size) {}
    // `options(see)` passes each option's cell to `see`, and returns true once that does.
    // A position beyond the board, solved only because moves reach it, is not `counted`.
    template <class F> void solve(long cell, long tokens, F options, bool counted = true) {
        auto* value = values.data();
        long* stamp = stamps.data();
        bool stuck = true;
        long v = options([&](long option) {
            stuck = false;
            if (G) stamp[value[option]] = cell;
            return !G && value[option] == 0;
        });
        while (G && stamp[v] == cell) v++;
        if (Misere && stuck) v = 1;
        value[cell] = v;
        if (!counted) return;
        p_count += v == 0;
        checksum += G ? v : v == 0 ? tokens : 0;
    }
};
constexpr bool MISERE = true;
#define OPTIONS [&](auto see)
#define SEE(cell) { if (see(cell)) return true; }
#define FOR(v, first, last) for (long v = (first), v##_last = (last); v <= v##_last; v++)

// The cell of a position whose coordinates after the first are at most n.
struct Cube {
    long side;
    explicit Cube(long n) : side(n + 1) {}
    template <class... T> long operator()(T... heaps) const {
        long cell = 0;
        ((cell = cell * side + heaps), ...);
        return cell;
    }
};

// The cell of a falling tuple among all such, and of any tuple once it is sorted.
static long falling(long a, long b) { return a * (a + 1) / 2 + b; }
static long falling(long a, long b, long c) { return a * (a + 1) * (a + 2) / 6 + falling(b, c); }
static long falling(long a, long b, long c, long d) { return a * (a + 1) * (a + 2) * (a + 3) / 24 + falling(b, c, d); }
static long sorted(long a, long b, long c) {
    long top = max(a, max(b, c)), bottom = min(a, min(b, c));
    return falling(top, a + b + c - top - bottom, bottom);
}
static long sorted(long a, long b, long c, long d) {
    long p = max(a, b), q = min(a, b), r = max(c, d), s = min(c, d), u = min(p, r), v = max(q, s);
    return falling(max(p, r), max(u, v), min(u, v), min(q, s));
}

// Cones.

template <bool G> void ratio_wythoff(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(k, 1, y) SEE(at(x, y - k))
            FOR(k, 1, x) SEE(at(x - k, y))
            FOR(k, 1, x) FOR(l, (2 * k + 2) / 3, min(y, 3 * k / 2)) SEE(at(x - k, y - l))
            return false;
        });
}

template <bool G> void lopsided_wythoff(long n) {
    const long s = 3;
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(a, 0, n) FOR(b, 0, n)
        board.solve(at(a, b), a + b, OPTIONS {
            FOR(v, 0, b - 1) SEE(at(a, v))
            FOR(u, 0, a - 1) SEE(at(u, b))
            FOR(k, 1, a) FOR(l, (k + s - 1) / s, min(b, k)) SEE(at(a - k, b - l))
            return false;
        });
}

template <bool G> void even_wythoff(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(k, 1, y) SEE(at(x, y - k))
            FOR(k, 1, x) SEE(at(x - k, y))
            FOR(i, 1, x / 2) FOR(j, (i + 1) / 2, min(y / 2, 2 * i)) SEE(at(x - 2 * i, y - 2 * j))
            return false;
        });
}

template <bool G> void misere_cone(long n) {
    const long s = 3, t = 2;
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(k, 1, y) SEE(at(x, y - k))
            FOR(k, 1, x) SEE(at(x - k, y))
            FOR(k, 1, x) FOR(l, max(k - t, 0L) / s + 1, min(y, s * k + t - 1)) SEE(at(x - k, y - l))
            return false;
        });
}

template <bool G> void outer_cones(long n) {
    const long r = 4;
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(k, 1, min(x, y)) SEE(at(x - k, y - k))
            FOR(i, 0, min(x, y / r)) FOR(j, max(1L, r * i), y) SEE(at(x - i, y - j))
            FOR(i, 1, x) FOR(j, 0, min(y, i / r)) SEE(at(x - i, y - j))
            return false;
        });
}

template <bool G> void bare_cone(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            if (y) SEE(at(x, y - 1))
            if (x) SEE(at(x - 1, y))
            FOR(s, 1, x) FOR(t, (2 * s + 2) / 3, min(y, 5 * s / 2)) SEE(at(x - s, y - t))
            return false;
        });
}

template <bool G> void flared_wythoff(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    vector<long> root(n + 1);
    FOR(k, 0, n) root[k] = std::sqrt(k);
    FOR(a, 0, n) FOR(b, 0, n)
        board.solve(at(a, b), a + b, OPTIONS {
            FOR(v, 0, b - 1) SEE(at(a, v))
            FOR(u, 0, a - 1) SEE(at(u, b))
            FOR(k, 1, min(a, b)) {
                FOR(l, k, min(b, k + root[k])) SEE(at(a - k, b - l))
                FOR(l, k + 1, min(a, k + root[k])) SEE(at(a - l, b - k))
            }
            return false;
        });
}

template <bool G> void truncated_st(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(v, 0, y - 1) SEE(at(x, v))
            FOR(u, 0, x - 1) SEE(at(u, y))
            FOR(k, 1, min(x, 20L)) FOR(l, k, min(y, 3 * k)) SEE(at(x - k, y - l))
            FOR(l, 1, min(y, 20L)) FOR(k, l + 1, min(x, 3 * l)) SEE(at(x - k, y - l))
            return false;
        });
}

template <bool G> void golden_cone(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    vector<long> up(n + 1); FOR(k, 0, n) up[k] = (k + long(std::sqrt(5.0 * k * k))) / 2;
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(k, 1, x) SEE(at(x - k, y))
            FOR(k, 1, y) SEE(at(x, y - k))
            FOR(k, 1, x) FOR(l, up[k] - k + 1, min(y, up[k])) SEE(at(x - k, y - l))
            return false;
        });
}

template <bool G> void wedge_queen(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        FOR(k, 1, x) SEE(at(x - k, y))
        FOR(k, 1, y) SEE(at(x, y - k))
        FOR(k, 1, x) FOR(l, (3 * k + 3) / 4, min(y, 5 * k / 2)) SEE(at(x - k, y - l))
        return false;
    });
}

// Chains.

template <bool G> void chomp_box(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0, 0));
    FOR(a, 1, n) FOR(b, 0, a) FOR(c, 0, a) FOR(d, 0, min(b, c))
        board.solve(at(a, b, c, d), a + b + c + d, OPTIONS {
            FOR(k, 0, d - 1) SEE(at(a, b, c, k))
            FOR(k, 0, c - 1) SEE(at(a, b, k, min(d, k)))
            FOR(k, 0, b - 1) SEE(at(a, k, c, min(d, k)))
            FOR(k, 1, a - 1) SEE(at(k, min(b, k), min(c, k), min(d, k)))
            return false;
        });
}

template <bool G> void shifted_chomp(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    auto under = [](long row) { return max(row - 1, 0L); };
    FOR(a, 2, n) FOR(b, 0, under(a)) FOR(c, 0, under(b))
        board.solve(at(a, b, c), a + b + c, OPTIONS {
            FOR(k, 0, c - 1) SEE(at(a, b, k))
            FOR(k, 0, b - 1) SEE(at(a, k, min(c, under(k))))
            FOR(k, 2, a - 1) SEE(at(k, min(b, k - 1), min(c, under(k - 1))))
            return false;
        });
}

template <bool G> void half_chomp(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0));
    FOR(z, 0, n) FOR(y, 0, z) FOR(x, 0, y)
        board.solve(at(z, y, x), x + y + z, OPTIONS {
            FOR(k, x / 2, x - 1) SEE(at(z, y, k))
            FOR(k, y / 2, y - 1) SEE(at(z, k, min(x, k)))
            FOR(k, z / 2, z - 1) SEE(at(k, min(y, k), min(x, k)))
            return false;
        });
}

template <bool G> void odd_chomp(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0, 0));
    FOR(a, 1, n) FOR(b, 0, a) FOR(c, 0, b) FOR(d, 0, c)
        board.solve(at(a, b, c, d), a + b + c + d, OPTIONS {
            for (long k = d - 1; k >= 0; k -= 2) SEE(at(a, b, c, k))
            for (long k = c - 1; k >= 0; k -= 2) SEE(at(a, b, k, min(d, k)))
            for (long k = b - 1; k >= 0; k -= 2) SEE(at(a, k, min(c, k), min(d, k)))
            for (long k = a - 1; k >= 1; k -= 2) SEE(at(k, min(b, k), min(c, k), min(d, k)))
            return false;
        });
}

// In row lengths c = p, b = p + q and a = p + q + r, since moves leave the board of p, q and r.
template <bool G> void column_chomp(long n) {
    auto at = [n](long c, long b, long a) { return (c * (2 * n + 1) + b) * (3 * n + 1) + a; };
    Board<G> board(at(n + 1, 0, 0));
    FOR(c, 0, n) FOR(b, c, 2 * n) FOR(a, max(b, 1L), 3 * n)
        board.solve(at(c, b, a), a, OPTIONS {
            FOR(k, 1, a - 1) SEE(at(min(c, k), min(b, k), k))
            FOR(k, 0, b - 1) SEE(at(min(c, k), k, a))
            FOR(k, 0, c - 1) SEE(at(k, b, a))
            return false;
        }, b - c <= n && a - b <= n);
}

template <bool G> void fork_chomp(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0));
    FOR(s, 0, n) FOR(l, 0, s) FOR(r, 0, s)
        board.solve(at(s, l, r), s + l + r, OPTIONS {
            FOR(k, 0, r - 1) SEE(at(s, l, k))
            FOR(k, 0, l - 1) SEE(at(s, k, r))
            FOR(k, 0, s - 1) SEE(at(k, min(l, k), min(r, k)))
            return false;
        });
}

template <bool G> void nibble_chomp(long n) {
    const long m = 30;
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0, 0));
    FOR(a, 1, n) FOR(b, 0, a) FOR(c, 0, b) FOR(d, 0, c)
        board.solve(at(a, b, c, d), a + b + c + d, OPTIONS {
            FOR(k, max(0L, d - m), d - 1) SEE(at(a, b, c, k))
            for (long k = c - 1; k >= 0 && c + d - k - min(d, k) <= m; k--) SEE(at(a, b, k, min(d, k)))
            for (long k = b - 1; k >= 0 && b + c + d - k - min(c, k) - min(d, k) <= m; k--)
                SEE(at(a, k, min(c, k), min(d, k)))
            for (long k = a - 1; k >= 1 && a + b + c + d - k - min(b, k) - min(c, k) - min(d, k) <= m; k--)
                SEE(at(k, min(b, k), min(c, k), min(d, k)))
            return false;
        });
}

// Chocolate bars.

template <bool G> void step_bar(long n) {
    Cube at(n);
    Board<G> board(at(n / 2 + 1, 0, 0));
    FOR(y, 0, n / 2) FOR(z, 2 * y, n) FOR(x, 0, n)
        board.solve(at(y, z, x), x + y + z, OPTIONS {
            FOR(k, 0, x - 1) SEE(at(y, z, k))
            FOR(k, 0, z - 1) SEE(at(min(y, k / 2), k, x))
            FOR(k, 0, y - 1) SEE(at(k, z, x))
            return false;
        });
}

template <bool G> void root_bar(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    vector<long> height(at(n + 1, 0));
    FOR(x, 0, n) FOR(z, 0, n) height[at(x, z)] = std::sqrt(x * z);
    FOR(x, 0, n) FOR(z, 0, n) FOR(y, 0, height[at(x, z)])
        board.solve(at(x, z, y), x + y + z, OPTIONS {
            FOR(k, 0, y - 1) SEE(at(x, z, k))
            FOR(k, 0, z - 1) SEE(at(x, k, min(y, height[at(x, k)])))
            FOR(k, 0, x - 1) SEE(at(k, z, min(y, height[at(z, k)])))
            return false;
        });
}

template <bool G> void pyramid_bar(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0));
    FOR(h, 0, n) FOR(x, h, n) FOR(y, h, n)
        board.solve(at(h, x, y), h + x + y, OPTIONS {
            FOR(k, 0, y - 1) SEE(at(min(h, k), x, k))
            FOR(k, 0, x - 1) SEE(at(min(h, k), k, y))
            FOR(k, 0, h - 1) SEE(at(k, x, y))
            return false;
        });
}

template <bool G> void pass_bar(long n) {
    Cube at(n);
    Board<G> board(at(2, 0, 0, 0));
    FOR(p, 0, 1) FOR(x, 0, n) FOR(z, 0, n) FOR(y, 0, (x + z) / 3)
        board.solve(at(p, x, z, y), x + y + z + p, OPTIONS {
            if (p && x + y + z > 0) SEE(at(0, x, z, y))
            FOR(k, 0, y - 1) SEE(at(p, x, z, k))
            FOR(k, 0, z - 1) SEE(at(p, x, k, min(y, (x + k) / 3)))
            FOR(k, 0, x - 1) SEE(at(p, k, z, min(y, (k + z) / 3)))
            return false;
        });
}

template <bool G> void ridge_bar(long n) {
    auto at = [n](long x, long z, long y) { return (x * (n + 1) + z) * (n / 2 + 1) + y; };
    Board<G> board(at(n + 1, 0, 0));
    FOR(x, 0, n) FOR(z, 0, n) FOR(y, 0, max(x, z) / 2)
        board.solve(at(x, z, y), x + y + z, OPTIONS {
            FOR(k, 0, y - 1) SEE(at(x, z, k))
            FOR(k, 0, z - 1) SEE(at(x, k, min(y, max(x, k) / 2)))
            FOR(k, 0, x - 1) SEE(at(k, z, min(y, max(k, z) / 2)))
            return false;
        });
}

template <bool G> void slant_bar(long n) {
    auto roof = [](long w, long l) { return (w + 2 * l + 7) / 5; };
    auto at = [n, depth = roof(n, n) + 1](long w, long l, long h) { return (w * (n + 1) + l) * depth + h; };
    Board<G, MISERE> board(at(n + 1, 0, 0));
    FOR(w, 0, n) FOR(l, 0, n) FOR(h, 0, roof(w, l))
        board.solve(at(w, l, h), w + l + h, OPTIONS {
            FOR(k, 0, h - 1) SEE(at(w, l, k))
            FOR(k, 0, l - 1) SEE(at(w, k, min(h, roof(w, k))))
            FOR(k, 0, w - 1) SEE(at(k, l, min(h, roof(k, l))))
            return false;
        });
}

template <bool G> void fin_bar(long n) {
    vector<long> fin(n + 1);
    FOR(z, 0, n) fin[z] = std::sqrt(16 * z + 1);
    auto at = [n, depth = fin[n] + 1](long z, long y, long x) { return (z * (n / 2 + 3) + y) * depth + x; };
    Board<G> board(at(n + 1, 0, 0));
    FOR(z, 0, n) FOR(y, 0, z / 2 + 2) FOR(x, 0, fin[z])
        board.solve(at(z, y, x), x + y + z, OPTIONS {
            FOR(k, 0, x - 1) SEE(at(z, y, k))
            FOR(k, 0, y - 1) SEE(at(z, k, x))
            FOR(k, 0, z - 1) SEE(at(k, min(y, k / 2 + 2), min(x, fin[k])))
            return false;
        });
}

template <bool G> void rationed_bar(long n) {
    Cube at(n);
    Board<G> board(at(n, n, n) + 1);
    FOR(x, 0, n) FOR(z, 0, n) FOR(y, 0, (x + z) / 3)
        board.solve(at(x, z, y), x + z + y, OPTIONS {
            FOR(k, y / 2, y - 1) SEE(at(x, z, k))
            FOR(k, z / 2, z - 1) SEE(at(x, k, min(y, (x + k) / 3)))
            FOR(k, x / 2, x - 1) SEE(at(k, z, min(y, (k + z) / 3)))
            return false;
        });
}

template <bool G> void dome_bar(long n) {
    Cube at(n);
    auto f = [](long x, long z) -> long { return x + z ? x * z / (x + z) : 0; };
    Board<G> board((n + 1) * (n + 1) * (f(n, n) + 1));
    long high = f(n, n) + 1;
    FOR(x, 0, n) FOR(z, 0, n) FOR(y, 0, f(x, z))
        board.solve(at(x, z) * high + y, x + y + z, OPTIONS {
            FOR(u, 0, x - 1) SEE(at(u, z) * high + min(y, f(u, z)))
            FOR(w, 0, z - 1) SEE(at(x, w) * high + min(y, f(x, w)))
            FOR(v, 0, y - 1) SEE(at(x, z) * high + v)
            return false;
        });
}

template <bool G> void hard_bar(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    FOR(x, 0, n) FOR(y, 0, n) FOR(z, 0, (x + y) / 2)
        board.solve(at(x, y, z), x + y + z, OPTIONS {
            FOR(k, 1, min(z, 12L)) SEE(at(x, y, z - k))
            FOR(k, 1, min(x, 12L)) SEE(at(x - k, y, min(z, (x + y - k) / 2)))
            FOR(k, 1, min(y, 12L)) SEE(at(x, y - k, min(z, (x + y - k) / 2)))
            return false;
        });
}

template <bool G> void log_bar(long n) {
    auto f = [](long t) -> long { return t ? 64 - __builtin_clzl(t) : 0; }; long width = f(n) + 1;
    Board<G> board((n + 1) * (f(n) + 1));
    FOR(z, 0, n) FOR(y, 0, f(z))
        board.solve(z * width + y, y + z, OPTIONS {
            FOR(k, 0, y - 1) SEE(z * width + k)
            FOR(k, 0, z - 1) SEE(k * width + min(y, f(k)))
            return false;
        });
}

// Constant sets.

// In this game and the next three, every move lowers the sum of the heaps, so positions go by that.
template <bool G> void delete_unequal(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(sum, 2, 2 * n) FOR(x, max(1L, sum - n), min(n, sum - 1))
        board.solve(at(x, sum - x), sum, OPTIONS {
            for (long h : {x, sum - x}) FOR(k, 1, (h - 1) / 2) SEE(at(k, h - k))
            return false;
        });
}

template <bool G> void delete_take(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    FOR(sum, 0, 2 * n) FOR(x, max(0L, sum - n), min(n, sum))
        board.solve(at(x, sum - x), sum, OPTIONS {
            for (long h : {x, sum - x})
                for (long t : {1, 4}) FOR(k, 0, h - t) SEE(at(k, h - t - k))
            return false;
        });
}

// Calls visit(a, b, c) for all positive heaps up to n, by rising sum.
template <class F> void by_sum(long n, F visit) {
    FOR(sum, 3, 3 * n) FOR(a, 1, n) FOR(b, max(1L, sum - a - n), min(n, sum - a - 1)) visit(a, b, sum - a - b);
}

template <bool G> void delete_one(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    by_sum(n, [&](long a, long b, long c) {
        board.solve(at(a, b, c), a + b + c, OPTIONS {
            FOR(k, 1, c - 1) { SEE(at(a, k, c - k)) SEE(at(b, k, c - k)) }
            FOR(k, 1, b - 1) { SEE(at(a, k, b - k)) SEE(at(c, k, b - k)) }
            FOR(k, 1, a - 1) { SEE(at(b, k, a - k)) SEE(at(c, k, a - k)) }
            return false;
        });
    });
}

template <bool G> void delete_two(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    by_sum(n, [&](long a, long b, long c) {
        board.solve(at(a, b, c), a + b + c, OPTIONS {
            for (long h : {a, b, c}) FOR(i, 1, h - 2) FOR(j, 1, h - i - 1) SEE(at(i, j, h - i - j))
            return false;
        });
    });
}

template <bool G> void delete_fair(long n) {
    Board<G> board(falling(n + 1, 0));
    FOR(a, 1, n) FOR(b, 1, a)
        board.solve(falling(a, b), a + b, OPTIONS {
            for (long h : {a, b}) FOR(k, (h + 3) / 4, h / 2) SEE(falling(h - k, k))
            return false;
        });
}

// By the larger heap, which every move lowers.
template <bool G> void delete_tithe(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    auto visit = [&](long x, long y) {
        board.solve(at(x, y), x + y, OPTIONS {
            for (long h : {x, y}) FOR(t, 1, 1 + h / 10) FOR(u, 0, h - t) SEE(at(u, h - t - u))
            return false;
        });
    };
    FOR(top, 0, n) {
        FOR(other, 0, top - 1) visit(top, other), visit(other, top);
        visit(top, top);
    }
}

template <bool G> void delete_half(long n) {
    Board<G> board(falling(n + 1, 0, 0, 0));
    FOR(a, 1, n) FOR(b, 1, a) FOR(c, 1, b) FOR(d, 1, c)
        board.solve(falling(a, b, c, d), a + b + c + d, OPTIONS {
            const long h[] = {a, b, c, d};
            FOR(i, 0, 2) FOR(j, i + 1, 3) FOR(u, 1, h[i] / 2) FOR(v, 1, h[j] / 2) SEE(sorted(u, h[i] - u, v, h[j] - v))
            return false;
        });
}

// By the larger heap, which every move lowers.
template <bool G> void delete_no_thirds(long n) {
    Cube at(n);
    Board<G> board(at(n, n) + 1);
    FOR(m, 0, n) FOR(t, 0, 2 * m) {
        long x = t <= m ? m : t - m - 1, y = t <= m ? t : m;
        board.solve(at(x, y), x + y, OPTIONS {
            for (long h : {x, y}) FOR(a, 1, h - 1) if (a % 3 && (h - a) % 3) SEE(at(a, h - a))
            return false;
        });
    }
}

// Relatives of Euclid's game.

template <bool G> void misere_euclid(long n) {
    Board<G, MISERE> board(falling(n + 1, 0));
    auto at = [](long a, long b) { return falling(max(a, b), a + b - max(a, b)); };
    FOR(a, 0, n) FOR(b, 0, a)
        board.solve(at(a, b), a + b, OPTIONS {
            for (long u = a - b; b > 0 && u >= 0; u -= b) SEE(at(u, b))
            return false;
        });
}

template <bool G> void euclid_stop(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 1, n) FOR(y, 1, n)
        board.solve(at(x, y), x + y, OPTIONS {
            if (uint32_t(max(x, y)) % uint32_t(min(x, y)) == 0) return false;
            for (long u = x - y; u > 0; u -= y) SEE(at(u, y))
            for (long v = y - x; v > 0; v -= x) SEE(at(x, v))
            return false;
        });
}

template <bool G> void odd_euclid(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            if (x == 0 || y == 0) return false;
            SEE(at(x - 1, y - 1))
            for (long u = x - y; u >= 0; u -= 2 * y) SEE(at(u, y))
            for (long v = y - x; v >= 0; v -= 2 * x) SEE(at(x, v))
            return false;
        });
}

template <bool G> void euclid3(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    FOR(x, 1, n) FOR(y, 1, n) FOR(z, 1, n)
        board.solve(at(x, y, z), x + y + z, OPTIONS {
            for (long step : {x, y}) for (long w = z - step; w > 0; w -= step) SEE(at(x, y, w))
            for (long step : {x, z}) for (long v = y - step; v > 0; v -= step) SEE(at(x, v, z))
            for (long step : {y, z}) for (long u = x - step; u > 0; u -= step) SEE(at(u, y, z))
            return false;
        });
}

template <bool G> void euclid_shift(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(a, 0, n) FOR(b, 0, n)
        board.solve(at(a, b), a + b, OPTIONS {
            for (long r = b - a - 1; r >= 0; r -= a + 1) SEE(at(a, r))
            for (long r = a - b - 1; r >= 0; r -= b + 1) SEE(at(r, b))
            return false;
        });
}

template <bool G> void euclid_capped(long n) {
    const long cap = 3;
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    FOR(x, 1, n) FOR(y, 1, n)
        board.solve(at(x, y), x + y, OPTIONS {
            for (long q = 1; q <= cap && x > q * y; q++) SEE(at(x - q * y, y))
            for (long q = 1; q <= cap && y > q * x; q++) SEE(at(x, y - q * x))
            return false;
        });
}

template <bool G> void euclid_least(long n) {
    Board<G> board(falling(n + 1, 0, 0));
    FOR(a, 1, n) FOR(b, 1, a) FOR(c, 1, b)
        board.solve(falling(a, b, c), a + b + c, OPTIONS {
            for (long k = c; k < b; k += c) { SEE(sorted(a, b - k, c)) SEE(sorted(a - k, b - k, c)) }
            for (long k = c; k < a; k += c) SEE(sorted(a - k, b, c))
            return false;
        });
}

template <bool G> void euclid_of_sums(long n) {
    Cube at(n);
    Board<G> board(at(n, n, n) + 1);
    FOR(x, 1, n) FOR(y, 1, n) FOR(z, 1, n)
        board.solve(at(x, y, z), x + y + z, OPTIONS {
            for (long r = z - x - y; r > 0; r -= x + y) SEE(at(x, y, r))
            for (long r = y - x - z; r > 0; r -= x + z) SEE(at(x, r, z))
            for (long r = x - y - z; r > 0; r -= y + z) SEE(at(r, y, z))
            return false;
        });
}

template <bool G> void half_step_euclid(long n) {
    Cube at(n);
    Board<G> board(at(n, n) + 1);
    FOR(x, 1, n) FOR(y, 1, n) board.solve(at(x, y), x + y, OPTIONS {
        for (long s = (y + 1) / 2, t = x - s; t > 0; t -= s) SEE(at(t, y))
        for (long s = (x + 1) / 2, t = y - s; t > 0; t -= s) SEE(at(x, t))
        return false;
    });
}

template <bool G> void fibonacci_euclid(long n) {
    Cube at(n);
    Board<G> board(at(n, n) + 1);
    FOR(x, 1, n) FOR(y, 1, n) board.solve(at(x, y), x + y, OPTIONS {
        for (long f = 1, g = 2; f * y < x; g += f, f = g - f) SEE(at(x - f * y, y))
        for (long f = 1, g = 2; f * x < y; g += f, f = g - f) SEE(at(x, y - f * x))
        return false;
    });
}

template <bool G> void ring_euclid(long n) {
    Cube at(n);
    Board<G> board(at(n, n, n) + 1);
    FOR(x, 1, n) FOR(y, 1, n) FOR(z, 1, n) board.solve(at(x, y, z), x + y + z, OPTIONS {
        for (long t = x - y; t > 0; t -= y) SEE(at(t, y, z))
        for (long t = y - z; t > 0; t -= z) SEE(at(x, t, z))
        for (long t = z - x; t > 0; t -= x) SEE(at(x, y, t))
        return false;
    });
}

template <bool G> void cole_davie_sorted(long n) {
    Board<G> board(falling(n + 1, 0));
    FOR(a, 0, n) FOR(b, 0, a)
        board.solve(falling(a, b), a + b, OPTIONS {
            if (b > 0) for (long r = a - b; r >= 0; r -= b) SEE(falling(max(r, b), min(r, b)))
            return false;
        });
}

template <bool G> void binary_euclid(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            if (x == 0 || y == 0) return false;
            for (long t = y; t <= x; t *= 2) SEE(at(x - t, y))
            for (long t = x; t <= y; t *= 2) SEE(at(x, y - t))
            return false;
        });
}

template <bool G> void euclid_skipping(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        if (!x || !y) return false;
        for (long k = 1; k * y <= x; k++) if (k % 3) SEE(at(x - k * y, y))
        for (long k = 1; k * x <= y; k++) if (k % 3) SEE(at(x, y - k * x))
        return false;
    });
}

template <bool G> void euclid_reserve(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(a, 5, n) FOR(b, 5, n) board.solve(at(a, b), a + b, OPTIONS {
        for (long u = a - b; u >= 5; u -= b) SEE(at(u, b))
        for (long v = b - a; v >= 5; v -= a) SEE(at(a, v))
        return false;
    });
}

template <bool G> void hasty_euclid(long n) {
    Cube at(n);
    Board<G> board(falling(n + 1, 0));
    FOR(a, 0, n) FOR(b, 0, a)
        board.solve(falling(a, b), a + b, OPTIONS {
            if (b == 0) return false;
            FOR(q, (a / b + 1) / 2, a / b) SEE(falling(max(a - q * b, b), min(a - q * b, b)))
            return false;
        });
}

template <bool G> void largest_euclid(long n) {
    Board<G> board(falling(n + 1, 0, 0));
    FOR(a, 1, n) FOR(b, 1, a) FOR(c, 1, b)
        board.solve(falling(a, b, c), a + b + c, OPTIONS {
            for (long r = a; r > 0; r -= b) for (long t = r == a ? r - c : r; t > 0; t -= c) SEE(sorted(t, b, c))
            return false;
        });
}

template <bool G> void four_euclid(long n) {
    Board<G> board(falling(n + 1, 0, 0, 0));
    FOR(a, 1, n) FOR(b, 1, a) FOR(c, 1, b) FOR(d, 1, c)
        board.solve(falling(a, b, c, d), a + b + c + d, OPTIONS {
            for (long by : {b, c, d}) for (long t = a - by; t > 0; t -= by) SEE(sorted(t, b, c, d))
            for (long by : {c, d}) for (long t = b - by; t > 0; t -= by) SEE(sorted(a, t, c, d))
            for (long t = c - d; t > 0; t -= d) SEE(sorted(a, b, t, d))
            return false;
        });
}

// Divisors and gcd.

template <bool G> void divisor_plus_one(long n) {
    Board<G, MISERE> board(n + 1);
    for (uint32_t h = 0; h <= n; h++)
        board.solve(h, h, OPTIONS {
            if (h > 0) SEE(0)
            for (uint32_t d = 2; d * d <= h + 1; d++)
                if ((h + 1) % d == 0) { SEE(h + 1 - d) SEE(h + 1 - (h + 1) / d) }
            return false;
        });
}

template <bool G> void shared_factor(long n) {
    Board<G> board(n + 1);
    for (uint32_t h = 0; h <= n; h++)
        board.solve(h, h, OPTIONS {
            if (h > 0) SEE(h - 1)
            for (uint32_t m = 1; m < h; m++)
                if (gcd(m, h) > 1) SEE(m)
            return false;
        });
}

template <bool G> void common_divisor(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            for (uint32_t g = gcd(x, y), d = 1; d * d <= g; d++) {
                if (g % d) continue;
                if (y > 0) { SEE(at(x, y - d)) SEE(at(x, y - g / d)) }
                if (x > 0) { SEE(at(x - d, y)) SEE(at(x - g / d, y)) }
            }
            return false;
        });
}

template <bool G> void cross_coprime(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    vector<char> coprime(at(n + 1, 0));
    FOR(h, 0, n) FOR(k, 0, n) coprime[at(h, k)] = gcd(h, k) == 1;
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            FOR(k, 1, y) if (coprime[at(x, k)]) SEE(at(x, y - k))
            FOR(k, 1, x) if (coprime[at(y, k)]) SEE(at(x - k, y))
            return false;
        });
}

template <bool G> void unitary_divisor(long n) {
    Board<G> board(n + 1);
    for (unsigned h = 0; h <= n; h++)
        board.solve(h, h, OPTIONS {
            if (h > 1) SEE(h - 1)
            for (unsigned d = 2; d * d < h; d++)
                if (h % d == 0 && gcd(d, h / d) == 1) { SEE(h - d) SEE(h - h / d) }
            return false;
        });
}

template <bool G> void coprime_pair(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    vector<char> legal(at(n + 1, 0));
    FOR(p, 0, n) FOR(q, 0, n) legal[at(p, q)] = gcd(p, q) == 1;
    FOR(p, 0, n) FOR(q, 0, n) if (legal[at(p, q)])
        board.solve(at(p, q), p + q, OPTIONS {
            FOR(k, 0, q - 1) if (legal[at(p, k)]) SEE(at(p, k))
            FOR(k, 0, p - 1) if (legal[at(q, k)]) SEE(at(k, q))
            return false;
        });
}

template <bool G> void sum_divisor(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0));
    vector<vector<int>> divisors(2 * n + 1);
    FOR(d, 1, n) for (long m = d; m <= 2 * n; m += d) divisors[m].push_back(d);
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            for (long d : divisors[x + y]) {
                if (d <= y) SEE(at(x, y - d))
                if (d <= x) SEE(at(x - d, y))
            }
            return false;
        });
}

template <bool G> void other_divisor(long n) {
    Cube at(n);
    Board<G> board(at(n, n) + 1);
    vector<vector<int>> divisors(n + 1);
    FOR(d, 1, n) for (long m = d; m <= n; m += d) divisors[m].push_back(d);
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        for (long d : divisors[y]) { if (d > x) break; SEE(at(x - d, y)) }
        for (long d : divisors[x]) { if (d > y) break; SEE(at(x, y - d)) }
        return false;
    });
}

template <bool G> void gap_divisor(long n) {
    Cube at(n);
    Board<G> board(at(n, n) + 1);
    vector<vector<int>> divisors(n + 1);
    FOR(d, 1, n) for (long m = d; m <= n; m += d) divisors[m].push_back(d);
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            for (long d : divisors[labs(x - y)]) {
                if (d <= y) SEE(at(x, y - d))
                if (d <= x) SEE(at(x - d, y))
            }
            return false;
        });
}

template <bool G> void leave_nondivisor(long n) {
    Cube at(n);
    Board<G> board(at(n) + 1);
    FOR(x, 0, n)
        board.solve(at(x), x, OPTIONS {
            for (long m = x - 1; m > 0; m--) if (x % m) SEE(m)
            return false;
        });
}

template <bool G> void swapped_divisors(long n) {
    Cube at(n);
    Board<G> board(at(n, n) + 1);
    vector<vector<int>> divisors(n + 1);
    FOR(d, 1, n) for (long m = d; m <= n; m += d) divisors[m].push_back(d);
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        for (long d : divisors[y]) if (d <= x) for (long e : divisors[x]) if (e <= y) SEE(at(x - d, y - e))
        return false;
    });
}

template <bool G> void divides_square(long n) {
    Cube at(n);
    Board<G> board(at(n) + 1);
    FOR(x, 0, n) board.solve(at(x), x, OPTIONS {
        FOR(d, 1, x - 1) if (x * x % d == 0) SEE(x - d)
        return false;
    });
}

template <bool G> void take_the_gcd(long n) {
    Cube at(n);
    Board<G> board(at(n + 1));
    FOR(h, 0, n)
        board.solve(at(h), h, OPTIONS {
            FOR(k, 1, h - 1) if (long d = gcd(h, k); d > 1) SEE(at(h - d))
            return false;
        });
}

template <bool G> void small_divisor(long n) {
    Board<G> board(n + 1);
    FOR(x, 0, n)
        board.solve(x, x, OPTIONS {
            for (long d = 1; d * d <= x; d++) if (x % d == 0) {
                SEE(x - d)
                if (x > d) SEE(x - d - 1)
            }
            return false;
        });
}

template <bool G> void prime_factor_pair(long n) {
    vector<vector<long>> primes(n + 1);
    FOR(p, 2, n) if (primes[p].empty()) for (long m = p; m <= n; m += p) primes[m].push_back(p);
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        if (x) SEE(at(x - 1, y))
        if (y) SEE(at(x, y - 1))
        for (long h : {x, y}) for (long p : primes[h]) {
            if (p <= x) SEE(at(x - p, y))
            if (p <= y) SEE(at(x, y - p))
        }
        return false;
    });
}

template <bool G> void unitary_dim(long n) {
    Board<G> board(n + 1);
    FOR(h, 0, n)
        board.solve(h, h, OPTIONS {
            for (uint32_t m = h, d = 1; d * d <= m; d++)
                if (m % d == 0 && gcd(d, m / d) == 1) { SEE(m - d) SEE(m - m / d) }
            return false;
        });
}

// Symmetric and sorted games.

template <bool G> void moore_sorted(long n) {
    Board<G> board(falling(n + 1, 0, 0, 0));
    FOR(a, 0, n) FOR(b, 0, a) FOR(c, 0, b) FOR(d, 0, c)
        board.solve(falling(a, b, c, d), a + b + c + d, OPTIONS {
            // The first two of each row may be lowered, and the others stay.
            const long pairs[][4] = {{c, d, a, b}, {b, d, a, c}, {b, c, a, d}, {a, d, b, c}, {a, c, b, d}, {a, b, c, d}};
            for (auto& h : pairs)
                FOR(u, 0, h[0]) FOR(v, 0, min(u, h[1] - (u == h[0]))) SEE(sorted(u, v, h[2], h[3]))
            return false;
        });
}

template <bool G> void pair_wythoff(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0));
    FOR(x, 0, n) FOR(y, 0, n) FOR(z, 0, n)
        board.solve(at(x, y, z), x + y + z, OPTIONS {
            FOR(k, 1, z) SEE(at(x, y, z - k))
            FOR(k, 1, y) SEE(at(x, y - k, z))
            FOR(k, 1, x) SEE(at(x - k, y, z))
            FOR(k, 1, min(y, z)) SEE(at(x, y - k, z - k))
            FOR(k, 1, min(x, z)) SEE(at(x - k, y, z - k))
            FOR(k, 1, min(x, y)) SEE(at(x - k, y - k, z))
            return false;
        });
}

template <bool G> void extreme_nim(long n) {
    Board<G> board(falling(n + 1, 0, 0, 0));
    FOR(a, 0, n) FOR(b, 0, a) FOR(c, 0, b) FOR(d, 0, c)
        board.solve(falling(a, b, c, d), a + b + c + d, OPTIONS {
            FOR(k, 0, d - 1) SEE(falling(a, b, c, k))
            FOR(k, 0, a - 1) SEE(sorted(k, b, c, d))
            FOR(k, 1, d) SEE(falling(a - k, b - k, c - k, d - k))
            return false;
        });
}

template <bool G> void levelling(long n) {
    Board<G> board(falling(n + 1, 0, 0));
    FOR(a, 0, n) FOR(b, 0, a) FOR(c, 0, b)
        board.solve(falling(a, b, c), a + b + c, OPTIONS {
            FOR(k, 1, (b - c) / 2) SEE(falling(a, b - k, c + k))
            FOR(k, 1, (a - b) / 2) SEE(falling(a - k, b + k, c))
            FOR(k, 1, (a - c) / 2) SEE(sorted(a - k, b, c + k))
            return false;
        });
}

template <bool G> void welter_slide(long n) {
    Board<G> board(falling(n + 1, 0, 0, 0));
    FOR(a, 3, n) FOR(b, 2, a - 1) FOR(c, 1, b - 1) FOR(d, 0, c - 1)
        board.solve(falling(a, b, c, d), a + b + c + d, OPTIONS {
            FOR(s, 0, d - 1) SEE(falling(a, b, c, s))
            FOR(s, 0, c - 1) if (s != d) SEE(sorted(a, b, s, d))
            FOR(s, 0, b - 1) if (s != c && s != d) SEE(sorted(a, s, c, d))
            FOR(s, 0, a - 1) if (s != b && s != c && s != d) SEE(sorted(s, b, c, d))
            FOR(k, 1, d) SEE(falling(a - k, b - k, c - k, d - k))
            return false;
        });
}

template <bool G> void top_two(long n) {
    Board<G> board(falling(n + 1, 0, 0));
    FOR(hi, 0, n) FOR(mid, 0, hi) FOR(lo, 0, mid)
        board.solve(falling(hi, mid, lo), hi + mid + lo, OPTIONS {
            FOR(t, 0, lo - 1) SEE(falling(hi, mid, t))
            FOR(t, 0, mid - 1) SEE(falling(hi, max(t, lo), min(t, lo)))
            FOR(t, 0, hi - 1) SEE(sorted(t, mid, lo))
            FOR(k, 1, mid) SEE(sorted(hi - k, mid - k, lo))
            return false;
        });
}

template <bool G> void all_but_one(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0, 0));
    FOR(a, 0, n) FOR(b, 0, n) FOR(c, 0, n) FOR(d, 0, n)
        board.solve(at(a, b, c, d), a + b + c + d, OPTIONS {
            FOR(k, 1, d) SEE(at(a, b, c, d - k))
            FOR(k, 1, c) SEE(at(a, b, c - k, d))
            FOR(k, 1, b) SEE(at(a, b - k, c, d))
            FOR(k, 1, a) SEE(at(a - k, b, c, d))
            FOR(k, 1, min({b, c, d})) SEE(at(a, b - k, c - k, d - k))
            FOR(k, 1, min({a, c, d})) SEE(at(a - k, b, c - k, d - k))
            FOR(k, 1, min({a, b, d})) SEE(at(a - k, b - k, c, d - k))
            FOR(k, 1, min({a, b, c})) SEE(at(a - k, b - k, c - k, d))
            return false;
        });
}

template <bool G> void rows_and_columns(long n) {
    // What each heap adds to the cell of a falling tuple.
    vector<long> terms[5];
    FOR(v, 0, n + 1) FOR(i, 0, 4) terms[4 - i].push_back(i == 0 ? v : terms[5 - i][v] * (v + i) / (i + 1));
    auto at = [&](long a, long b, long c, long d, long e) { return terms[0][a] + terms[1][b] + terms[2][c] + terms[3][d] + e; };
    Board<G> board(at(n + 1, 0, 0, 0, 0));
    FOR(a, 0, n) FOR(b, 0, a) FOR(c, 0, b) FOR(d, 0, c) FOR(e, 0, d)
        board.solve(at(a, b, c, d, e), a + b + c + d + e, OPTIONS {
            if (a) SEE(at(b, c, d, e, 0))
            if (b) SEE(at(a, c, d, e, 0))
            if (c) SEE(at(a, b, d, e, 0))
            if (d) SEE(at(a, b, c, e, 0))
            if (e) SEE(at(a, b, c, d, 0))
            if (a > b) SEE(at(a - 1, b, c, d, e))
            if (b > c) SEE(at(a - 1, b - 1, c, d, e))
            if (c > d) SEE(at(a - 1, b - 1, c - 1, d, e))
            if (d > e) SEE(at(a - 1, b - 1, c - 1, d - 1, e))
            if (e) SEE(at(a - 1, b - 1, c - 1, d - 1, e - 1))
            return false;
        });
}

// A few jumps, or one odd rule.

template <bool G> void five_jumps(long n) {
    const long jumps[][2] = {{1, 0}, {0, 2}, {2, 3}, {5, 1}, {4, 7}};
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            for (auto& [u, v] : jumps)
                if (u <= x && v <= y) SEE(at(x - u, y - v))
            return false;
        });
}

template <bool G> void ring_jumps(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0));
    FOR(a, 0, n) FOR(b, 0, n) FOR(c, 0, n)
        board.solve(at(a, b, c), a + b + c, OPTIONS {
            if (a >= 1 && b >= 2) SEE(at(a - 1, b - 2, c))
            if (b >= 1 && c >= 2) SEE(at(a, b - 1, c - 2))
            if (c >= 1 && a >= 2) SEE(at(a - 2, b, c - 1))
            if (a && b && c) SEE(at(a - 1, b - 1, c - 1))
            return false;
        });
}

template <bool G> void halving_wythoff(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            if (x + y > 0) SEE(at(x / 2, y / 2))
            FOR(k, 1, y) SEE(at(x, y - k))
            FOR(k, 1, x) SEE(at(x - k, y))
            FOR(k, 1, min(x, y)) SEE(at(x - k, y - k))
            return false;
        });
}

template <bool G> void gap_nim(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0));
    FOR(x, 0, n) FOR(y, 0, n) FOR(z, 0, n)
        board.solve(at(x, y, z), x + y + z, OPTIONS {
            if (x > 0) SEE(at(x - 1, y, labs(y - z)))
            FOR(k, 0, z - 1) SEE(at(x, y, k))
            FOR(k, 0, y - 1) SEE(at(x, k, z))
            FOR(k, 0, x - 1) SEE(at(k, y, z))
            return false;
        });
}

// By antidiagonals, over the whole triangle, since the knight leaves the board.
template <bool G> void corner_knight(long n) {
    auto at = [](long row, long col) { return falling(row + col, col); };
    Board<G> board(falling(2 * n + 1, 0));
    FOR(sum, 0, 2 * n) FOR(col, 0, sum) {
        long row = sum - col;
        board.solve(at(row, col), sum, OPTIONS {
            if (row >= 2) SEE(at(row - 2, col + 1))
            if (col >= 2) SEE(at(row + 1, col - 2))
            if (row >= 2 && col >= 1) SEE(at(row - 2, col - 1))
            if (row >= 1 && col >= 2) SEE(at(row - 1, col - 2))
            return false;
        }, row <= n && col <= n);
    }
}

template <bool G> void path_jumps(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0, 0, 0));
    FOR(a, 0, n) FOR(b, 0, n) FOR(c, 0, n) FOR(d, 0, n)
        board.solve(at(a, b, c, d), a + b + c + d, OPTIONS {
            if (b + c == 0) return false;
            if (a && b) SEE(at(a - 1, b - 1, c, d))
            if (b && c) SEE(at(a, b - 1, c - 1, d))
            if (c && d) SEE(at(a, b, c - 1, d - 1))
            if (a >= 3) SEE(at(a - 3, b, c, d))
            if (d >= 3) SEE(at(a, b, c, d - 3))
            return false;
        });
}

template <bool G> void remainder_wythoff(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(u, 0, n) FOR(v, 0, n)
        board.solve(at(u, v), u + v, OPTIONS {
            if (u && v) SEE(at((v + 1) % u, (u + 1) % v))
            FOR(k, 1, v) SEE(at(u, v - k))
            FOR(k, 1, u) SEE(at(u - k, v))
            FOR(k, 1, min(u, v)) SEE(at(u - k, v - k))
            return false;
        });
}

template <bool G> void third_subtraction(long n) {
    Cube at(n);
    Board<G> board(at(n) + 1);
    FOR(h, 0, n) board.solve(at(h), h, OPTIONS {
        for (long s : {2, 5, 11}) if (h >= s) SEE(h - s)
        if (h) SEE(h / 3)
        return false;
    });
}

template <bool G> void subtract_or_root(long n) {
    Cube at(n);
    Board<G> board(at(n) + 1);
    FOR(x, 0, n) board.solve(at(x), x, OPTIONS {
        for (long s : {2, 5, 7}) if (s <= x) SEE(x - s)
        if (x) SEE(x - long(std::sqrt(double(x))))
        return false;
    });
}

template <bool G> void slow_necklace(long n) {
    const long w = n + 1, stride[] = {w * w * w * w, w * w * w, w * w, w, 1};
    Cube at(n);
    Board<G, MISERE> board(at(n + 1, 0, 0, 0, 0));
    FOR(a, 0, n) FOR(b, 0, n) FOR(c, 0, n) FOR(d, 0, n) FOR(e, 0, n)
        board.solve(at(a, b, c, d, e), a + b + c + d + e, OPTIONS {
            long x[] = {a, b, c, d, e};
            FOR(i, 0, 4) {
                long cell = at(a, b, c, d, e);
                for (long j = i; j < i + 3 && x[j % 5]; j++) SEE(cell -= stride[j % 5])
            }
            return false;
        });
}

template <bool G> void mirrored_leaper(long n) {
    static constexpr long leaps[][2] = {{0, 2}, {1, 4}, {3, 5}, {2, 7}};
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            for (auto& [u, v] : leaps) {
                if (x >= u && y >= v) SEE(at(x - u, y - v))
                if (x >= v && y >= u) SEE(at(x - v, y - u))
            }
            return false;
        });
}

template <bool G> void misere_subtraction(long n) {
    Cube at(n);
    Board<G, MISERE> board(at(n + 1));
    FOR(h, 0, n)
        board.solve(at(h), h, OPTIONS {
            for (long s : {2, 5, 7, 11, 24, 31}) if (s <= h) SEE(at(h - s))
            return false;
        });
}

template <bool G> void chute_jumps(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    const long jumps[][2] = {{1, 2}, {3, 0}, {0, 5}, {4, 3}};
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        for (auto& [u, v] : jumps) if (u <= x && v <= y) SEE(at(x - u, y - v))
        if (y && (x - y) % 7 == 0) SEE(at(x, y / 2))
        return false;
    });
}

template <bool G> void camel_or_halve(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n) board.solve(at(x, y), x + y, OPTIONS {
        if (x >= 1 && y >= 3) SEE(at(x - 1, y - 3))
        if (x >= 3 && y >= 1) SEE(at(x - 3, y - 1))
        if (y >= 2) SEE(at(x, y - 2))
        if (x >= 2) SEE(at(x - 2, y))
        if (x % 2 == 0 && y % 2 == 0 && x + y) SEE(at(x / 2, y / 2))
        return false;
    });
}

template <bool G> void named_parity(long n) {
    Cube at(n);
    Board<G> board(2 * at(n + 1, 0, 0));
    FOR(x, 0, n) FOR(y, 0, n) FOR(z, 0, n) FOR(p, 0, 1)
        board.solve(2 * at(x, y, z) + p, x + y + z + p, OPTIONS {
            for (long k = 2 - p; k <= z; k += 2) FOR(q, 0, 1) SEE(2 * at(x, y, z - k) + q)
            for (long k = 2 - p; k <= y; k += 2) FOR(q, 0, 1) SEE(2 * at(x, y - k, z) + q)
            for (long k = 2 - p; k <= x; k += 2) FOR(q, 0, 1) SEE(2 * at(x - k, y, z) + q)
            return false;
        });
}

template <bool G> void jumps_or_digit(long n) {
    Cube at(n);
    Board<G> board(at(n + 1, 0));
    FOR(x, 0, n) FOR(y, 0, n)
        board.solve(at(x, y), x + y, OPTIONS {
            if (x >= 2 && y >= 1) SEE(at(x - 2, y - 1))
            if (x >= 1 && y >= 2) SEE(at(x - 1, y - 2))
            if (x >= 1) SEE(at(x - 1, y))
            long d = (x + y) % 10;
            if (d && x >= d) SEE(at(x - d, y))
            if (d && y >= d) SEE(at(x, y - d))
            return false;
        });
}

int main(int argc, char** argv) {
#define GAME(f) {#f, f<true>, f<false>}
    const struct { const char* name; void (*grundy)(long), (*outcome)(long); } games[] = {
        GAME(ratio_wythoff), GAME(lopsided_wythoff), GAME(even_wythoff), GAME(misere_cone),
        GAME(outer_cones), GAME(bare_cone), GAME(flared_wythoff), GAME(truncated_st), GAME(golden_cone),
        GAME(wedge_queen),
        GAME(chomp_box), GAME(shifted_chomp), GAME(half_chomp), GAME(odd_chomp),
        GAME(column_chomp), GAME(fork_chomp), GAME(nibble_chomp),
        GAME(step_bar), GAME(root_bar), GAME(pyramid_bar), GAME(pass_bar),
        GAME(ridge_bar), GAME(slant_bar), GAME(fin_bar), GAME(rationed_bar), GAME(dome_bar),
        GAME(hard_bar), GAME(log_bar),
        GAME(delete_unequal), GAME(delete_take), GAME(delete_one), GAME(delete_two),
        GAME(delete_fair), GAME(delete_tithe), GAME(delete_half), GAME(delete_no_thirds),
        GAME(misere_euclid), GAME(euclid_stop), GAME(odd_euclid), GAME(euclid3),
        GAME(euclid_shift), GAME(euclid_capped), GAME(euclid_least),
        GAME(euclid_of_sums), GAME(half_step_euclid), GAME(fibonacci_euclid), GAME(ring_euclid),
        GAME(cole_davie_sorted), GAME(binary_euclid), GAME(euclid_skipping), GAME(euclid_reserve),
        GAME(hasty_euclid), GAME(largest_euclid), GAME(four_euclid),
        GAME(divisor_plus_one), GAME(shared_factor), GAME(common_divisor), GAME(cross_coprime),
        GAME(unitary_divisor), GAME(coprime_pair), GAME(sum_divisor),
        GAME(other_divisor), GAME(gap_divisor), GAME(leave_nondivisor),
        GAME(swapped_divisors), GAME(divides_square), GAME(take_the_gcd), GAME(small_divisor),
        GAME(prime_factor_pair), GAME(unitary_dim),
        GAME(moore_sorted), GAME(pair_wythoff), GAME(extreme_nim), GAME(levelling),
        GAME(welter_slide), GAME(top_two), GAME(all_but_one), GAME(rows_and_columns),
        GAME(five_jumps), GAME(ring_jumps), GAME(halving_wythoff), GAME(gap_nim),
        GAME(corner_knight), GAME(path_jumps), GAME(remainder_wythoff),
        GAME(third_subtraction), GAME(subtract_or_root),
        GAME(slow_necklace), GAME(mirrored_leaper), GAME(misere_subtraction), GAME(chute_jumps),
        GAME(camel_or_halve), GAME(named_parity), GAME(jumps_or_digit),
    };
    if (argc == 4 && (!strcmp(argv[3], "grundy") || !strcmp(argv[3], "outcome"))) {
        std::replace(argv[1], argv[1] + strlen(argv[1]), '-', '_');
        for (auto& game : games) {
            if (strcmp(argv[1], game.name)) continue;
            (*argv[3] == 'g' ? game.grundy : game.outcome)(atol(argv[2]));
            printf("%llu %llu\n", p_count, checksum);
            return 0;
        }
    }
    fprintf(stderr, "usage: %s NAME MAX grundy|outcome\n", argv[0]);
    return 2;
}
