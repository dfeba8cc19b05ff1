import re

from tests.manual.pages import PAGES, ROOT, prose


def links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if not link.startswith("https://")]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_leads_to_a_file_and_a_heading():
    pages = [*PAGES, *ROOT.glob("games/*/README.md")]
    assert [f"{page.name}: {link}" for page in pages for link in links(page) if not leads_somewhere(page, link)] == []


def test_every_file_of_the_repository_that_a_page_names_is_there():
    named = {path for page in PAGES for path in re.findall(r"`((?:talos|benchmarks|games)/[\w/.]+)`", prose(page))}
    assert sorted(path for path in named if not (ROOT / path).exists()) == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert {page.name for page in PAGES} - set(links(index)) == {index.name}
