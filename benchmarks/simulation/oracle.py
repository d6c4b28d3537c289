"""Compare a job's rows with what the site held."""

import re
from collections import Counter


def _squeezed(text):
    return "".join(text.split())


def differences(site, rows):
    """Say how the rows differ from the truth. Under "Complete" they must not.

    A post that arrived or was deleted meanwhile may be there or not, but must be right if it is.
    """
    before, _, after = map(re.escape, site.design.post_address.partition("{id}"))
    stored, found = Counter(), []
    for row in rows:
        match = re.search(rf"{before}(\d+){after}", row["url"])
        post, text = match and site.ever.get(int(match[1])), _squeezed(row["text"])
        if not post:
            found.append(f"not a post: {row['url']} {row['text'][:80]!r}")
            continue
        stored[post.id] += 1
        others = (other for other in site.ever.values() if other is not post)
        if not site.is_wanted(post):
            found.append(f"not asked for: post {post.id} of {post.published:%Y-%m-%d}")
        elif not all(_squeezed(paragraph) in text for paragraph in post.paragraphs):
            found.append(f"without its text: post {post.id} {row['text'][:80]!r}")
        elif any(_squeezed(other.paragraphs[0]) in text for other in others):
            found.append(f"with another's text: post {post.id}")
    found += [f"stored twice: post {number}" for number, count in stored.items() if count > 1]
    wanted = {number for number in site.lasting if site.is_wanted(site.ever[number])}
    missing = wanted - site.faults.closed - set(stored)
    return found + [f"missing: post {number}" for number in sorted(missing)]


def closed_posts(site):
    """The wanted posts that no visitor may read. With one, a job is not complete."""
    closed = site.faults.closed & site.lasting
    return [number for number in sorted(closed) if site.is_wanted(site.ever[number])]
