"""One subdivision search, and the roots, integrals, limits and asymptotic expansions built on balls."""
