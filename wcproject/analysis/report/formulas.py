"""The formula of each measure, as the chosen method computes it."""

from wcproject.analysis.method import Method
from wcproject.analysis.style import Style


def formulas(method: Method, style: Style) -> list[tuple[str, str, str]]:
    """Return the name, formula and explanation of each measure."""
    say = style.say
    return [
        (
            say("Term frequency"),
            say("TF(t) = occurrences of t"),
            say("Share is TF(t) over all occurrences."),
        ),
        (
            say("Document frequency"),
            say("DF(t) = documents that hold t"),
            say("N is the number of documents."),
        ),
        ("TF-IDF", "TF(t) × ln(N / DF(t))", say("A term that is in every document scores 0.")),
        (
            say("N-gram"),
            say("n consecutive nouns of a document"),
            say("After stop words are removed."),
        ),
        (say("Co-occurrence"), _cooccurrence(method, style), say("The diagonal is 0.")),
        (say("Weight"), *_weight(method, style)),
        (
            say("Tie"),
            _tie(method, style),
            say("Centralities and communities use ties; CONCOR uses every w(i, j)."),
        ),
        (say("Degree"), say("ties of i / (n − 1)"), say("Weighted: the sum of their w(i, j).")),
        (
            say("Betweenness"),
            "Σ σ(s, t | i) / σ(s, t) × 2 / ((n − 1)(n − 2))",
            say(
                "Over pairs s, t of other terms. σ counts their shortest paths, and those through "
                "i. A tie's length is 1; weighted, 1 / w(i, j)."
            ),
        ),
        (
            say("Closeness"),
            "r / Σ d(i, j) × r / (n − 1)",
            say("Over the r terms that i can reach, at distances d. Lengths as for betweenness."),
        ),
        (
            say("Eigenvector"),
            "A x = λ x, ‖x‖ = 1",
            say("For the largest λ. A holds 1 for a tie; weighted, w(i, j)."),
        ),
        (
            "CONCOR",
            say("C ← corr(C) until every entry is ±1; depth {depth}", depth=method.depth),
            say(
                "C starts as the Pearson correlations of the rows of w, leaving out columns i and "
                "j for the pair i, j. The signs split the terms in two. Each part of {smallest} "
                "terms or more is split again, down to the depth.",
                smallest=method.smallest_split,
            ),
        ),
        (
            say("Modularity"),
            "Q = Σ (w(i, j) − s(i) s(j) / 2m) / 2m",
            say("Over i and j of one community. s is the weighted degree, and 2m its sum."),
        ),
    ]


def _cooccurrence(method: Method, style: Style) -> str:
    if method.unit == "window":
        return style.say(
            "c(i, j) = pairs of an i and a j at most {gap} nouns apart in one document",
            gap=method.window - 1,
        )
    if method.unit == "sentence":
        return style.say("c(i, j) = sentences that hold both i and j")
    return style.say("c(i, j) = documents that hold both i and j")


def _weight(method: Method, style: Style) -> tuple[str, str]:
    formula = {
        "count": "c(i, j)",
        "cosine": "c(i, j) / √(c(i) c(j))",
        "jaccard": "c(i, j) / (c(i) + c(j) − c(i, j))",
        "pmi": "max(0, log₂(c(i, j) U / (c(i) c(j))))",
    }[method.weight]
    note = {
        "document": "c(i) counts the documents that hold i, and U all documents.",
        "sentence": "c(i) counts the sentences that hold i, and U all sentences.",
        "window": "c(i) counts the ordered pairs that begin with an i, and U all ordered pairs.",
    }[method.unit]
    return f"w(i, j) = {formula}", "" if method.weight == "count" else style.say(note)


def _tie(method: Method, style: Style) -> str:
    rule = {
        "none": "w(i, j) > 0",
        "mean": style.say("w(i, j) > the mean of all pairs"),
        "share": style.say("w(i, j) in the top {share} of all pairs", share=percent(method.share)),
        "nearest": style.say("w(i, j) among the {n} highest of i or of j", n=method.neighbours),
        "backbone": style.say(
            "(1 − w(i, j) / s(i)) ^ (k(i) − 1) < {alpha} at either end, where i has k(i) pairs of "
            "total weight s(i)",
            alpha=method.alpha,
        ),
    }[method.threshold]
    return f"c(i, j) ≥ {method.min_weight}, {rule}"


def percent(share: float) -> str:
    return f"{100 * share:g}%"
