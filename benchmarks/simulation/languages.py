"""What the simulated sites say, in five languages. None is from the crawler's tables."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """Alternatives are parted by `|`. In a notice, `/` parts the heading from the message."""

    code: str
    site: str
    keyword: str
    nouns: str
    titles: str
    sentences: str
    about_faults: str
    """Real posts that speak of errors and logins."""
    writers: str
    menu: str
    columns: str
    """Number, title, writer, date and views."""
    labels: str
    """The board, a pinned row, the most read, the list, the post before and the post after."""
    next_page: str
    last_page: str
    totals: str
    no_results: str
    days: str
    busy: str
    login: str
    gone: str
    odd: str
    """Notices that use none of the usual words."""


KOREAN = Language(
    code="ko",
    site="가람소식",
    keyword="백신",
    nouns="도서관 하천 시장 학교 공원 예산 주민 청년 농가 항만 철도 축제 병원 주택 도로 한국",
    titles="{a} {b} 운영 계획 안내|{a} {b} {c} 간담회 열려|{a}·{b} 사업 {n}곳 선정|{a} {b} 후기",
    sentences="{a} 담당자는 {b} 분야의 {c} 사업 {n}건을 올해 안에 마치겠다고 말했다."
    "|지난달 {a} 근처에서 열린 {b} 모임에는 {c} 관계자 {n}명이 함께했다."
    "|{a} 쪽 의견을 들어 보니 {b} 문제보다 {c} 문제가 {n}배는 급하다고 한다.",
    about_faults="어제 {a} 누리집에서 로그인이 안 되고 오류가 {n}번이나 났는데 저만 그런가요?"
    "|{a} 예약 서버 점검은 {n}분 만에 끝났고 지금은 {b} 신청도 잘 됩니다.",
    writers="김하늘|이도윤|박서아|총무과|최가람",
    menu="소개|오시는 길|자료실|로그인",
    columns="번호|제목|작성자|작성일|조회",
    labels="알림마당|공지|많이 본 글|목록|이전글|다음글",
    next_page="다음|다음 페이지|›",
    last_page="맨끝|마지막",
    totals="총 {n}건|전체 <b>{n}</b>개|검색결과 {n}건|Total {n}건",
    no_results="검색 결과가 없습니다.|등록된 게시물이 없습니다.|조건에 맞는 자료를 찾지 못했어요.",
    days="%Y-%m-%d|%Y.%m.%d|%y.%m.%d|%Y년 %m월 %d일",
    busy="서비스 지연 안내/이용자가 많아 연결이 늦어지고 있습니다. 잠시 뒤에 다시 이용해 주세요."
    "|시스템 점검/더 나은 서비스를 위해 점검하고 있습니다.|오류/처리 중 문제가 생겼습니다.",
    login="로그인/회원만 읽을 수 있는 글입니다. 로그인해 주세요.|안내/글을 읽을 권한이 없습니다."
    "|비밀글/작성자와 관리자만 볼 수 있습니다.",
    gone="알림/삭제되었거나 존재하지 않는 게시물입니다.|404/찾으시는 페이지가 없습니다.",
    odd="앗!/다람쥐가 전선을 갉아 먹었나 봐요. 차 한 잔 하고 오세요."
    "|여기까지/이 문은 식구들에게만 열려 있어요.",
)
ENGLISH = Language(
    code="en",
    site="Harbour Post",
    keyword="vaccine",
    nouns="library river market school park budget farm port railway clinic housing bridge",
    titles="New {a} plan for the {b} and the {c}|Why the {a} needs {n} more {b} staff"
    "|Notes from the {a} and {b} meeting",
    sentences="The {a} committee said that {n} of the {b} projects would move to the {c} this year."
    "|About {n} people came to the {a} to talk over the {b} and the future of the {c}."
    "|In its report the {a} board puts the {b} ahead of the {c} for {n} reasons.",
    about_faults="I could not log in to the {a} site and got an error {n} times, did anyone else?"
    "|The {a} server was down for maintenance for {n} minutes, and {b} bookings work again.",
    writers="Ada Finch|Tom Okoro|Mina Patel|Press Office",
    menu="About|Contact|Downloads|Sign in",
    columns="No.|Subject|Author|Date|Views",
    labels="Announcements|Pinned|Most read|Back to list|Previous post|Next post",
    next_page="Next|Next page »|Older entries|›",
    last_page="Last|Last »",
    totals="{n} results|Total: {n}|We found <b>{n}</b> items",
    no_results="No results found.|Nothing matched your search.|There is nothing here yet.",
    days="%Y-%m-%d|%b %d, %Y|%d %B %Y",
    busy="Hold on/We are getting more visitors than usual. Please try again in a minute."
    "|Maintenance/We will be back shortly.|Error/Could not connect to the database.",
    login="Sign in/You must be signed in to read this.|Restricted/This content is for members.",
    gone="Not found/We could not find that page.|Removed/This post has been taken down.",
    odd="Well, this is awkward/Our hamsters are having a nap.|Psst/Friends of the house only.",
)
JAPANESE = Language(
    code="ja",
    site="みなと通信",
    keyword="ワクチン",
    nouns="図書館 河川 市場 学校 公園 予算 住民 農家 港湾 鉄道 祭り 病院 住宅 道路",
    titles="{a}と{b}の{c}計画について|{a}の{b}説明会を{n}回開催|{a}・{b}に関する報告",
    sentences="{a}の担当者は、{b}と{c}に関する事業{n}件を年内に終えると話した。"
    "|先月{a}の近くで開かれた{b}の集まりには、{c}の関係者{n}人が参加した。",
    about_faults="昨日{a}のサイトでログインできず、エラーが{n}回も出たのは私だけでしょうか。",
    writers="佐藤花|田中陸|総務課",
    menu="概要|アクセス|資料|ログイン",
    columns="番号|件名|投稿者|投稿日|閲覧",
    labels="お知らせ|重要|人気の記事|一覧へ|前の記事|次の記事",
    next_page="次へ|次のページ|›",
    last_page="最後",
    totals="全{n}件|検索結果 {n}件",
    no_results="該当する記事はありません。|見つかりませんでした。",
    days="%Y/%m/%d|%Y年%m月%d日",
    busy="お知らせ/ただいまアクセスが集中しております。しばらくしてからお試しください。",
    login="ログイン/この記事は会員限定です。",
    gone="エラー/お探しのページは見つかりません。",
    odd="おっと/猫がキーボードの上で寝ています。",
)
GERMAN = Language(
    code="de",
    site="Hafenblatt",
    keyword="Impfung",
    nouns="Bücherei Schule Brücke Bahn Klinik Siedlung Messe Gemeinde Werft Mühle Feuerwehr",
    titles="Neuer Plan für {a}, {b} und {c}|{a} und {b} suchen {n} Helfer|Bericht zu {a} und {b}",
    sentences="Die {a} will in diesem Jahr {n} Vorhaben mit der {b} und der {c} abschließen."
    "|Rund {n} Gäste sprachen in der {a} über die {b} und die Zukunft der {c}.",
    about_faults="Bei der Anmeldung für die {a} kam gestern {n} Mal ein Fehler, kennt das jemand?",
    writers="Jana Vogt|Emil Roth|Pressestelle",
    menu="Über uns|Kontakt|Formulare|Anmelden",
    columns="Nr.|Titel|Autor|Datum|Aufrufe",
    labels="Meldungen|Wichtig|Meistgelesen|Zur Übersicht|Vorheriger Beitrag|Nächster Beitrag",
    next_page="Weiter|Nächste Seite|›",
    last_page="Letzte",
    totals="{n} Treffer|{n} Ergebnisse",
    no_results="Keine Treffer.|Ihre Suche ergab leider nichts.",
    days="%d.%m.%Y|%Y-%m-%d",
    busy="Wartung/Der Dienst ist vorübergehend nicht erreichbar.",
    login="Anmeldung/Bitte melden Sie sich an, um weiterzulesen.",
    gone="Fehler/Diese Seite gibt es nicht mehr.",
    odd="Hoppla/Da hat jemand den Stecker gezogen.",
)
FINNISH = Language(
    code="fi",
    site="Satamasanomat",
    keyword="rokote",
    nouns="kirjasto joki tori koulu puisto satama rautatie juhla sairaala silta kylä teatteri",
    titles="Uusi {a} ja {b} sekä {c}|{a} ja {b} saavat {n} tekijää|Katsaus: {a} ja {b}",
    sentences="Kaupungin mukaan {a}, {b} ja {c} saavat tänä vuonna yhteensä {n} uutta hanketta."
    "|Illan aiheina olivat {a} ja {b}, ja {n} kuulijan mielestä myös {c} on tärkeä.",
    about_faults="Eilen {a} antoi kirjautuessa virheen {n} kertaa, onko muilla samaa vikaa?",
    writers="Aino Salo|Eero Lahti|Viestintä",
    menu="Tietoa|Yhteys|Lomakkeet|Kirjaudu",
    columns="Nro|Otsikko|Kirjoittaja|Päivä|Luettu",
    labels="Tiedotteet|Tärkeä|Luetuimmat|Takaisin|Edellinen juttu|Seuraava juttu",
    next_page="Seuraava|Seuraava ›|›",
    last_page="Viimeinen",
    totals="{n} osumaa",
    no_results="Ei osumia.",
    days="%d.%m.%Y|%Y-%m-%d",
    busy="Huoltokatko/Palvelussa on ruuhkaa. Yritä hetken kuluttua uudelleen.",
    login="Kirjaudu/Tämä juttu on vain jäsenille.",
    gone="Virhe/Sivua ei löytynyt.",
    odd="Oho/Poro söi kaapelin.",
)
LANGUAGES = (KOREAN,) * 5 + (ENGLISH,) * 2 + (JAPANESE, GERMAN, FINNISH)


def one_of(alternatives, chance):
    return chance.choice(alternatives.split("|"))
