"""Comments in the manner of community sites, news systems and blog hosts, written for these tests.

Each pattern is a list's frame and its item. `{re}` is 1 in a reply, and `{sub}` holds the replies.
"""
# ruff: noqa: E501

from functools import partial

from tests.comments.markup import nested

PATTERNS = {
    "news_system": (
        '<article id="reply" class="article-reply"><header class="reply-header"><strong>기사 댓글 <em>{n}</em></strong></header><form><textarea></textarea></form><div class="reply-best"></div><section class="reply-list">{items}</section></article>',
        '<article class="comment-list{is_re}"><div class="comments"><header class="comments-header"><strong class="comments-user">{author}</strong><small class="comments-dated">{at:%Y-%m-%d %H:%M}:07</small> <small class="comments-ip">121.***.***.9</small><a href="#" class="btn">삭제</a></header><div class="comments-content">{text}</div><footer class="comments-footer"><a href="#">답글 <b>0</b></a><button>공감 <span>3</span></button></footer></div></article>',
    ),
    "portal_box": (
        '<div id="cbox_module" class="u_cbox"><div class="u_cbox_head"><span class="u_cbox_count">{n}</span><h5 class="u_cbox_title">댓글</h5></div><ul class="u_cbox_list">{items}</ul></div>',
        '<li class="u_cbox_comment cbox_module__comment_{id}"><div class="u_cbox_comment_box"><div class="u_cbox_area"><div class="u_cbox_info"><span class="u_cbox_name"><span class="u_cbox_nick_area"><span class="u_cbox_nick">{author}</span></span></span></div><div class="u_cbox_text_wrap"><span class="u_cbox_contents">{text}</span></div><div class="u_cbox_info_base"><span class="u_cbox_date" data-value="{at:%Y-%m-%dT%H:%M}:00+0900">{at:%Y.%m.%d. %H:%M}</span></div><div class="u_cbox_tool"><a class="u_cbox_btn_reply"><strong class="u_cbox_reply_txt">답글</strong></a></div></div></div><div class="u_cbox_reply_area"><ul class="u_cbox_list">{sub}</ul></div></li>',
    ),
    "hidden_timestamp": (
        '<div id="comment-point" class="post_comment"><div class="comment_head"><a>댓글 • [<strong>{n}</strong>]</a></div><div class="comment">{items}</div></div>',
        '<div class="comment_row{is_re}" data-role="comment-row" data-comment-sn="{id}"><div class="comment_info"><div class="post_contact"><span class="contact_name"><span class="nickname"><span title="{author}">{author}</span></span></span></div><div class="comment_info_area"><div class="comment_ip"><span class="ip_address">211.♡.3.4</span></div><div class="comment_time">{at:%y-%m-%d}<span class="timestamp">{at:%Y-%m-%d %H:%M}:00</span></div></div></div><div class="comment_content"><div class="comment_view">{text}<input type="hidden" value="x"></div></div><div class="comment_content_symph"><button><strong>2</strong></button></div></div>',
    ),
    "game_table": (
        '<div id="cmt" class="comment_wrapper"><div class="comment_count_wrapper">댓글 | 총 <strong class="reply_count">{n}</strong> 개</div><div class="comment_view normal"><table class="comment_table"><tbody>{items}</tbody></table></div></div>',
        '<tr id="ct_{id}" class="comment_element normal{is_child}"><td class="user"><div class="user_inner_wrapper"><div class="nick"><strong><a href="#">{author}</a></strong></div><span class="member_srl">(51{id})</span><p class="ip">118.235.***.***</p></div></td><td class="comment"><div class="text_wrapper"><span class="text">{text}</span></div></td><td class="info"><span class="time">{at:%y.%m.%d %H:%M}</span> | <span class="btn_report">신고</span><button class="btn_like"><span class="num">4</span></button></td></tr>',
    ),
    "definition_lists": (
        '<div id="commentDiv"><div class="cmt_tit"><span class="num"><strong>{n}</strong>개의 댓글</span></div><div class="cmt_list">{items}</div></div>',
        '<dl class="cmt_item f_line"><dt><span class="nameui" title="{author}">{author}</span><i>{at:%Y.%m.%d %H:%M}</i></dt><dd class="usertxt"><span>{text}</span></dd><dd class="n_good">12</dd><dd class="n_bad">0</dd><dd class="btn"><a href="#">답글 0개</a> <a href="#">답글쓰기</a></dd></dl>',
    ),
    "speech_bubbles": (
        '<div class="reply_num">댓글 <span id="replyCnt">{n}</span></div><div class="reply_list">{items}</div>',
        '<div class="other_con" id="reply_{id}"><div class="other_reply"><span class="photo"><img src="p.png"></span><div class="txt_box"><div class="txt"><span class="name">{author}</span><span class="date">{at:%Y-%m-%d %H:%M}</span><span class="ip">IP: 1.2.*.4</span><span class="re_txt">{text}</span></div></div></div></div>',
    ),
    "numbered": (
        '<div id="replyList"><div class="total_reple"><strong>{n}</strong> 개의 댓글이 있습니다.</div><ul class="reples">{items}</ul></div>',
        '<li class="rp" data-rn="{id}"><h5><span>{id}.</span> <strong>{author}</strong></h5><div class="repleFunc"><em>\'{at:%y}.{at.month}.{at.day} {at:%I:%M %p}</em> <em class="ip">(211.36.xxx.4)</em></div><p>{text}</p></li>',
    ),
    "wrapped_threads": (
        '<div class="article-comment" id="comment"><div class="title">댓글 <span class="title-comment-count">[{n}]</span></div><div class="list-area">{items}</div></div>',
        '<div class="comment-wrapper"><div class="comment-item" id="c_{id}"><div class="content"><div class="info-row"><span class="user-info"><a href="/u/@x" data-filter="x">{author}</a></span><div class="right"><time datetime="{at:%Y-%m-%dT%H:%M}:00+09:00">{at:%Y-%m-%d %H:%M}:00</time><a href="/reports/{id}">신고</a><a href="#" class="reply-link">답글</a></div></div><div class="message"><div class="text"><pre>{text}</pre></div></div></div></div>{sub}</div>',
    ),
    "rhymix": (
        '<div class="feedback" id="comment"><div class="fbHeader"><h2>댓글 <em>{n}</em></h2></div><ul class="fbList">{items}</ul></div>',
        '<li class="fbItem indent indent{re}" id="comment_{id}"><h3 class="author"><a href="#popup_menu_area" class="member_4" onclick="return false">{author}</a></h3><p class="time">{at:%Y.%m.%d %H:%M}</p><div class="comment_{id}_4 rhymix_content xe_content"><p>{text}</p></div><p class="action"><span class="vote">추천:0</span><a href="/index.php?act=dispBoardReplyComment">댓글</a></p></li>',
    ),
    "old_board": (
        "<table><tr><td>코멘트 {n}</td></tr></table>{items}",
        '<table width="100%"><tr valign="top"><td width="100"><span onmousedown="menu()">{author}</span></td><td style="word-break:break-all">{text}</td><td width="70"><font size="1">{at:%Y-%m-%d}<br>{at:%H:%M}:00</font></td></tr></table>',
    ),
    "government": (
        '<div class="board_reply"><h4>댓글 - {n}개</h4><ul>{items}</ul></div>',
        '<li><div class="top"><strong>{author}</strong><span class="bar">|</span><span class="date">{at:%Y-%m-%d %H:%M}</span></div><p class="txt">{text}</p><div class="bottom"><a href="javascript:edit({id})">수정</a> <a href="javascript:del({id})">삭제</a></div></li>',
    ),
    "labelled_fields": (
        "<h4>의견 ({n}건)</h4><div>{items}</div>",
        '<div class="opinion"><ul class="info"><li><span>작성자</span> {author}</li><li><span>등록일</span> {at:%Y-%m-%d %H:%M}</li></ul><div class="cont">{text}</div></div>',
    ),
    "board_plugin": (
        '<div class="kboard-comments-default"><div class="comments-header"><div class="comments-count">전체 <span class="comments-total-count">{n}</span></div></div><div class="comments-list"><ul>{items}</ul></div></div>',
        '<li itemscope itemtype="http://schema.org/Comment" class="kboard-comments-item"><div class="comments-list-username" itemprop="author"><img class="avatar"> {author}</div><div class="comments-list-create" itemprop="dateCreated">{at:%Y-%m-%d %H:%M}</div><div class="comments-list-content" itemprop="description">{text}</div><div class="comments-list-controller"><button>답글</button></div><div class="comments-list"><ul>{sub}</ul></div></li>',
    ),
    "blog_host": (
        '<div class="comments" id="comments"><h4>{n} comments:</h4><div class="comment-thread toplevel-thread"><ol>{items}</ol></div></div>',
        '<li class="comment" id="c{id}"><div class="comment-block"><div class="comment-header"><cite class="user"><a href="https://p.test/profile/1">{author}</a></cite><span class="datetime secondary-text"><a href="http://a.test/board/77?showComment=1#c{id}">{at:%B %d, %Y at %I:%M %p}</a></span></div><p class="comment-content">{text}</p><span class="comment-actions secondary-text"><a class="comment-reply">Reply</a></span></div><div class="comment-replies"><ol>{sub}</ol></div></li>',
    ),
    "signed_below": (
        '<div class="comments"><h3 class="comments-header">Comments</h3><div class="comments-content">{items}</div></div>',
        '<div class="comment" id="comment-{id}"><div class="comment-content"><p>{text}</p></div><p class="comment-footer">Posted by: {author} | <a href="#comment-{id}">{at:%B %d, %Y at %I:%M %p}</a></p></div>',
    ),
    "link_aggregator": (
        '<table class="comment-tree">{items}</table>',
        '<tr class="athing comtr" id="{id}"><td><table><tr><td class="default"><div><span class="comhead"><a href="user?id=x" class="hnuser">{author}</a> <span class="age" title="{at:%Y-%m-%dT%H:%M}:00"><a href="item?id={id}">24 days ago</a></span> <span class="navs">| <a href="#1">next</a></span></span></div><div class="comment"><div class="commtext c00">{text}</div><div class="reply"><a href="reply?id={id}">reply</a></div></div></td></tr></table></td></tr>',
    ),
    "name_as_picture": (
        '<div id="comments"><h3>댓글 {n}</h3>{items}</div>',
        '<div class="cmt-row"><span class="nickname"><img src="n.gif" alt="{author}"></span><span class="date">{at:%Y-%m-%d %H:%M}</span><div class="cmt-text">{text}</div></div>',
    ),
    "mentions": (
        '<div class="CommentBox"><h3 class="comment_title">댓글</h3><ul class="comment_list">{items}</ul></div>',
        '<li id="{id}" class="CommentItem{is_modifier}"><div class="comment_area"><div class="comment_box"><div class="comment_nick_box"><a href="#" class="comment_nickname">{author}</a><em class="comment_badge_writer">작성자</em></div><div class="comment_text_box"><p class="comment_text_view"><span class="text_comment">{text}</span></p></div><div class="comment_info_box"><span class="comment_info_date">{at:%Y.%m.%d. %H:%M}</span><a href="#" class="comment_info_button">답글쓰기</a></div></div></div></li>',
    ),
}
FORUMS = {
    "xenforo": '<article class="message message--post js-post" data-author="{author}" id="js-post-{id}"><div class="message-inner"><div class="message-cell message-cell--user"><h4 class="message-name"><a href="/members/x.4/" class="username">{author}</a></h4><h5 class="userTitle">Well-known member</h5><dl class="pairs"><dt>Joined</dt><dd>Jan 2, 2017</dd></dl><dl class="pairs"><dt>Messages</dt><dd>1,204</dd></dl></div><div class="message-cell message-cell--main"><header class="message-attribution"><a href="/threads/x.9/post-{id}"><time class="u-dt" datetime="{at:%Y-%m-%dT%H:%M}:00+0900">{at:%b %d, %Y}</time></a><a href="/threads/x.9/post-{id}">#2</a></header><div class="message-content"><article class="message-body"><div class="bbWrapper">{text}</div></article><aside class="message-signature"><div class="bbWrapper">Read more books, and return them on time.</div></aside></div></div></div></article>',
    "vbulletin": '<table id="post{id}" class="tborder"><tr><td class="thead"><a name="post{id}"></a>{at:%m-%d-%Y, %I:%M %p}</td><td class="thead">#<a href="showpost.php?p={id}"><strong>2</strong></a></td></tr><tr><td class="alt2"><div id="postmenu_{id}"><a class="bigusername" href="member.php?u=4">{author}</a></div><div class="smallfont">Senior Member</div><div class="smallfont"><div>Join Date: Jan 2017</div><div>Posts: 1,204</div></div></td><td class="alt1" id="td_post_{id}"><div id="post_message_{id}">{text}</div><div>__________________<br>Read more books.</div></td></tr></table>',
    "smf": '<div class="windowbg" id="msg{id}"><div class="post_wrapper"><div class="poster"><h4><a href="index.php?action=profile;u=4">{author}</a></h4><ul class="user_info"><li class="postgroup">Hero Member</li><li class="postcount">Posts: 1,204</li></ul></div><div class="postarea"><div class="keyinfo"><h5><a href="index.php?topic=9.msg{id}#msg{id}">Re: 도서관 운영 시간</a></h5><div class="smalltext">« <strong>Reply #1 on:</strong> {at:%B %d, %Y, %I:%M}:00 PM »</div></div><div class="post"><div class="inner" id="msg_{id}">{text}</div></div></div><div class="moderatorbar"><div class="smalltext reportlinks">Logged</div></div></div></div>',
    "bbpress": '<div id="post-{id}" class="bbp-reply-header"><div class="bbp-meta"><span class="bbp-reply-post-date">{at:%B %d, %Y at %I:%M %p}</span><a href="#post-{id}" class="bbp-reply-permalink">#{id}</a></div></div><div class="loop-item-1 post-{id} reply type-reply hentry"><div class="bbp-reply-author"><a href="/users/x/" class="bbp-author-link"><span class="bbp-author-name">{author}</span></a><div class="bbp-author-role">Participant</div></div><div class="bbp-reply-content"><p>{text}</p></div></div>',
    "invision": '<article id="elComment_{id}" class="cPost ipsComment"><aside class="ipsComment_author cAuthorPane"><h3 class="cAuthorPane_author"><a href="/profile/4-x/">{author}</a></h3><ul class="cAuthorPane_info"><li>Members</li></ul></aside><div class="ipsColumn"><div class="ipsComment_content"><div class="ipsComment_meta"><a href="?do=findComment&comment={id}">Posted <time datetime="{at:%Y-%m-%dT%H:%M}:00+09:00">{at:%B %d}</time></a></div><div class="cPost_contentWrap"><div data-role="commentContent" class="ipsType_richText"><p>{text}</p></div></div></div></div></article>',
    "mybb": '<div class="post" id="post_{id}"><div class="post_author"><div class="author_information"><strong><span class="largetext"><a href="member.php?action=profile&uid=4">{author}</a></span></strong><br><span class="smalltext">Member</span></div><div class="author_statistics">Posts: 12<br>Joined: Jan 2017</div></div><div class="post_content"><div class="post_head"><span class="post_date">{at:%Y-%m-%d, %I:%M %p} <span class="post_edit"></span></span></div><div class="post_body scaleimages" id="pid_{id}">{text}</div></div></div>',
}


def item_of(pattern, said, replies=""):
    marks = {"is_re": " re", "is_child": " child", "is_modifier": " CommentItem--reply"}
    marks = {name: mark * said.reply for name, mark in marks.items()}
    return pattern.format(**vars(said), **marks, re=int(said.reply), sub=replies)


def listed(name, said):
    frame, item = PATTERNS[name]
    write = partial(item_of, item)
    items = nested(said, write) if "{sub}" in item else "".join(map(write, said))
    return frame.format(n=len(said), items=items)


def shows_replies(name):
    return any(mark in PATTERNS[name][1] for mark in ("{sub}", "{re}", "{is_"))


def messages(name, said):
    return "".join(item_of(FORUMS[name], each) for each in said)
