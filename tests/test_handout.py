import base64
import re

from dagviz.lessons.exercises import task_of
from dagviz.lessons.handout import handout
from tests.test_course_file import SAMPLE, read


def test_without_answers_it_does_not_depend_on_them():
    other = (
        SAMPLE.replace('answer = "b"', 'answer = "c"')
        .replace("Soil comes", "Rain comes")
        .replace("Alone", "Apart")
    )
    page = handout(read(), answers=False)
    assert page == handout(read(other), answers=False)
    assert not re.search(r"3141592653|2718281828|0\.87<|The answer|hidden model|soil → roots", page)
    shown = re.search("<td>crop and soil</td><td>(.*?)</td><td>given roots</td>", page)[1]
    assert abs(float(shown) - 0.8713 * 0.7359 / 2.786**0.5) < 0.05 and 'class="katex"' in page
    data = base64.b64decode(re.search('csv;base64,(.*?)"', page)[1]).decode("utf-8-sig")
    assert data == task_of(read().named("harvest")).csv()


def test_with_answers_it_has_each_with_its_computed_facts():
    page = handout(read(), answers=True)
    assert page.count('<div class="answer">') == 7 and "soil → roots" in page and "Soil comes first" in page
    assert "Given the grass it is <strong>−0.8</strong>" in page and "More rain, less sprinkler</p>" in page


def test_a_drawing_area_has_its_number_and_long_words_and_display_formulas_get_room():
    def first_lesson(words):
        text = SAMPLE.replace("equally wet", f"equally wet {words}")
        return handout(read(text), answers=False).split("<section>")[1].split('<div class="beside">')

    assert "Your graph, exercise 2<" in handout(read(), answers=False)
    above, beside = first_lesson("and so on " * 30)
    assert "and so on" not in above and beside.startswith('<div class="wordy">')
    above, beside = first_lesson("$$a + b$$")
    assert "equally wet" in above and "equally wet" not in beside


def test_it_loads_nothing_and_text_stays_text():
    marked = re.sub(r'(?m)^(title|question) = "', r"\g<0><script src=//a></script> ![](b) ", SAMPLE)
    page = handout(read(marked.replace("weather", "<img src=a>")), answers=True)
    assert (
        not re.search(r"<(script|img|link)|url\((?!data:font/)|@import", page)
        and page.count("&lt;script") == 11
    )
    assert all(target.startswith("data:text/csv") for target in re.findall('href="(.*?)"', page))


def test_it_holds_only_the_fonts_that_its_formulas_use():
    def fonts(text):
        page = handout(read(re.sub(r"\$[^$\n]+\$", lambda _: text, SAMPLE)), answers=False)
        return re.findall(r"@font-face\{[^}]*?font-family:\W?KaTeX_(\w+)", page)

    assert fonts("words") == [] and fonts("$1$") == ["Main"] and fonts("$x + y$") == ["Main", "Math"]
    assert fonts("$∑ ℝ$") == ["AMS", "Main", "Size1"]
