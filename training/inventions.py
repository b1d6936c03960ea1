"""Invented addresses, names, phones and amounts."""

from random import Random

from orders.provinces import PROVINCES
from supportbot.agent.text import fold

words = str.split

FAMILIES = words("Nguyễn Trần Lê Phạm Hoàng Huỳnh Phan Vũ Võ Đặng Bùi Đỗ Hồ Ngô Dương Lý Tô Tôn Đinh Lương Mai Cao Chu")
MIDDLES = words("Văn Thị Đức Minh Ngọc Thanh Quốc Hữu Đình Xuân Thu Kim Gia Bảo Công Trọng Thái Hồng Duy Khắc")
GIVEN = words("""An Anh Bình Châu Chi Cường Dung Dũng Đạt Giang Hà Hải Hạnh Hiếu Hoa Huy Hùng Hương Khánh Khoa Lan Linh
    Long Ly Mai My Nam Nga Nhung Oanh Phúc Phương Quân Quỳnh Sơn Tâm Thảo Thắng Thủy Tiến Trang Trí Tú Tuấn Uyên Việt
    Vy Yến""")
FOREIGN = words("""Anna Ben Carlos Chloe David Emma Hannah Jack Kenji Laura Marco Nina Oliver Priya Ravi Sophie Tom
    Adams Baker Chen Dubois Evans Fischer Garcia Kim Miller Novak O'Neill Patel Rossi Singh Tanaka Walsh""")
SYLLABLES = words("""An Bình Cẩm Châu Đại Định Đông Đức Hải Hiệp Hòa Hưng Khê Kim Lạc Lâm Liên Linh Long Lộc Mỹ Nam
    Nghĩa Ninh Phong Phú Phước Quang Sơn Tam Tân Tây Thạch Thạnh Thành Thọ Thuận Thủy Trung Trường Vĩnh Xuân Yên Cầu
    Chợ Gò Bàu Láng Mỗ""")
BUILDINGS = [
    *("Sunrise", "Green Park", "Sky Garden", "Hoa Sen", "Him Lam"),
    *("Eco City", "Riverside", "Golden Tower", "Sao Việt", "The Vista"),
]
UNITS = {
    "vi": ["tầng {n}", "lầu {n}", "phòng {nnn}", "p{nnn}", "căn {n}.0{n}", "block {a}", "tòa {a}{n}", "chung cư {b}"],
    "en": ["floor {n}", "{n}th floor", "apt {n}{a}", "flat {nnn}", "room {nnn}", "unit {n}", "block {a}", "{b}"],
}
HOUSES = ["{nn}", "{nn}", "{nnn}", "số {nn}", "{nn}/{n}", "{nnn}/{nn}/{n}", "{nn}{a}", "{nnnn}", "số nhà {nnn}"]
ALLEYS = ["{nn} ngõ {nnn}", "{n} ngách {nn} ngõ {nn}", "hẻm {nnn}", "kiệt {nn}/{n}", "k{nn}/{n}", "lô {a}{n}"]
HAMLETS = ["thôn", "ấp", "xóm", "tổ {n} khu", "bản", "khóm {n}", "tổ dân phố", "đội {n} thôn", "kp"]


class Inventor(Random):
    def fill(self, pattern: str) -> str:
        numbers = {"n" * digits: self.randrange(10 ** (digits - 1), 10**digits) for digits in range(1, 5)}
        return pattern.format(**numbers, a=self.choice("ABCDE"), b=self.choice(BUILDINGS))

    def place(self) -> str:
        return " ".join(self.sample(SYLLABLES, 2))

    def name(self, lang: str) -> str:
        if lang == "en" and self.random() < 0.6:
            return " ".join(self.sample(FOREIGN, self.choice([1, 2, 2])))
        parts = [self.choice(FAMILIES), self.choice(MIDDLES), self.choice(GIVEN)]
        return self.as_typed(" ".join(parts[self.choice([0, 0, 0, 1, 2]) :]), lang)

    def province(self, lang: str) -> str:
        province = self.choice([*PROVINCES, *["Hà Nội", "Hồ Chí Minh"] * 8])
        return self.as_typed(self.choice([province, province, *PROVINCES[province][:7]]), lang)

    def address(self, lang: str) -> str:
        street = self.choice([" ".join(map(self.choice, (FAMILIES, MIDDLES, GIVEN))), self.place()])
        street = self.choice([street, street, f"{self.choice(FAMILIES)} {self.choice(GIVEN)}", f"đường {street}"])
        if lang == "vi" and self.random() < 0.2:
            parts = [f"{self.fill(self.choice(HAMLETS))} {self.place()}", f"xã {self.place()}"]
        else:
            parts = [f"{self.fill(self.choice(HOUSES * 2 + ALLEYS))} {street}"]
            parts += self.maybe(0.6, self.choice(["phường ", "Phường ", "p. ", "P.", ""]) + self.place())
        parts = self.maybe(0.2, self.fill(self.choice(UNITS[lang]))) + parts
        parts += self.maybe(0.5, self.choice(["quận ", "huyện ", "q. ", "", ""]) + self.place())
        parts += [self.choice(["", "", "", "tp ", "TP. ", "tỉnh "] if lang == "vi" else [""]) + self.province("vi")]
        return self.as_typed(self.choice([", ", ", ", ", ", " ", " - "]).join(parts), lang)

    def phone(self) -> str:
        digits = f"{self.choice('35789')}{self.randrange(10**8):08}"
        gap = self.choice(["", "", "", " ", "."])
        return self.choice(["0"] * 6 + [f"84{gap}"]) + gap.join([digits[:3], digits[3:6], digits[6:]])

    def amount(self, lang: str) -> str:
        forms = {"vi": ["{nnn}k", "{nnn} nghìn", "{n}tr{n}", "{n} trăm", "{nnn}.000đ"], "en": ["{nnn}k", "{nnn},000"]}
        return self.fill(self.choice(forms[lang]))

    def maybe(self, chance: float, text: str) -> list[str]:
        return [text] if self.random() < chance else []

    def as_typed(self, text: str, lang: str) -> str:
        if lang == "en" and self.random() < 0.75:
            text = "".join(fold(letter).upper() if letter.isupper() else fold(letter) for letter in text)
        return text.lower() if self.random() < 0.3 else text
