"""The HTTP status that each kind of notice stands for."""

TWIN_STATUS = {
    "login_required": 401,
    "paywall": 402,
    **dict.fromkeys(("members_only", "secret_post", "too_few_points", "access_denied"), 403),
    **dict.fromkeys(("page_not_found", "like_missing_page"), 404),
    "post_deleted": 410,
    **dict.fromkeys(("site_error", "site_notice"), 500),
    **dict.fromkeys(("same_page_everywhere", "not_the_listed_page"), 500),
    "site_busy": 503,
}
"""By reason code, the status that a notice stands for. It decides whether to ask again soon."""
