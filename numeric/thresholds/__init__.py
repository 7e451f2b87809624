"""The optimal thresholds of two classes, each certified to be the global optimum."""
