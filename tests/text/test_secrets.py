import pytest
from hypothesis import given
from hypothesis import strategies as st

from openclaw_core.text.secrets import find_secrets, mask

LONG = "Zq8Lm2Vx7Rt4Nb9Kc3Wd6Hy1Pf5Gs0JaUe2Ti"
LABELS = (
    "Passphrase, pwd, Contraseña, Mot de passe, Kennwort, 密碼, 口令, パスワード, 暗証番号, "
    "비밀번호, Access key, "
    "Private key, License key, Master key, Credentials, Cookie, Chave da API, Clave, Clé, Schlüssel, Ключ, "
    "Токен, 密钥, 金鑰, 秘钥, 私钥, 凭证, 授权码, キー, トークン, İlk key"
)
MORE_FORMS = [
    *("密码为：{}", "密码 {}", "密码：【{}】", "密码：\u3000{}", "账号密码：admin / {}", "Passwords: {}"),
    *("The password is: {}", "**Password** (prod): {}", "Username / Password: admin / {}", "Password - {}"),
    *("Password for db.example.com: {}", "password `{}`", "tool --password {} -v", "tool --token {}"),
    *("API keys: {}", "password      = {}", "Password:\n\n```\n{}\n```", "### Password\n{}"),
    *("<password>{}</password>", "SECRET_KEY_BASE={}", "Site | Password (prod)\n--- | ---\ndb | {} (old)"),
    "| Site | Password | Note |\n|---|---|---|\n| db | {} | new |",
]


def masked(text, known=()):
    return mask(text, find_secrets(text, known))


@pytest.mark.parametrize(
    ("form", "value"),
    [
        ("- Secret Key: {}", "made-up-Pw9x"),
        ("Token: {}", "a1b2c3d4e5"),
        ("- **API key:** `{}`", LONG),
        ("令牌：{}", "a1b2c3d4e5"),
        ("密码是{}，不要告诉别人", "Pw9x-44"),
        ("Senha: {}", "girassol"),
        ("Пароль: {}", "солнце77"),
        ("The wifi password is {}.", "Hunter22"),
        ("Password for the router: {}", "sunshine"),
        ('password: "{}"', "correct horse battery"),
        ("PIN: {}", "4821"),
        ("export DB_PASSWORD={}", "p@$$w0rd!"),
        ('{{"appSecret": "{}"}}', "a1b2c3d4e5"),
        ("Token:\n```\n{}\n```", "a1b2c3d4e5"),
        ("| Password | {} |", "Pw9x-44"),
        ("| Site | Password |\n|---|---|\n| shop | {} |", "Pw9x-44"),
        ("postgres://ana:{}@db/shop", "Pw9x-44"),
        ("`mysql -u root -p{} shop`", "Pw9x-44"),
        ("mysqldump -u root \\\n  -p'{}' shop", "two words"),
        ("sshpass -p {} ssh nas", "sunshine"),
        ("redis-cli -h db -a {} ping", "Pw9x-44"),
        ("docker login -u ana -p {}", "Pw9x-44"),
        ('curl -s -u "ana:{}" https://shop.test', "Pw9x-44"),
        ("https://shop.test/feed?token={}", "a1b2c3d4e5"),
        ("curl -H 'Authorization: Bearer {}'", LONG),
        *((form, "Zq7mPx92Lk") for form in MORE_FORMS),
        *((f"{label}: {{}}", LONG) for label in LABELS.split(", ")),
        ("Password: {}", "Summer(2024)!"),
        ("Password: {}", "John.Smith!"),
        ("Token: {} and more", LONG * 9),
        ("use {} here", f"sk-{LONG}"),
        ("{}", "-----BEGIN " + f"PRIVATE KEY-----\n{LONG}\nab=\n-----END PRIVATE KEY-----"),
    ],
)
def test_masks_the_value_and_nothing_else(form, value):
    assert masked(form.format(value)) == form.format("[secret]" + "\n" * value.count("\n"))


@pytest.mark.parametrize(
    "text",
    [
        "Password: never share it with anyone",
        "Keep the password secret.",
        "max_tokens: 100000",
        "Token: ${GITHUB_TOKEN}",
        "token: YOUR_TOKEN_HERE",
        "API key: <paste it>",
        "api_key = os.environ['KEY']",
        "Key: INC-4471",
        "password: string",
        "密码：不要写在这里",
        "Secret key: ~/.config/shop/key.txt",
        "Tests pass: true",
        "Change the password regularly, and keep the token budget under 100000.",
        "mysql -u root -p shop",
        "mysql -u root -p$DB_PASSWORD; mkdir -pv backups",
        'curl -u "$USER:$TOKEN" https://shop.test',
        "To login, run ssh -p 2222 nas",
        "A monkey: Bubbles1234567890abc",
    ],
)
def test_leaves_what_only_speaks_of_secrets(text):
    assert masked(text) == text


@given(
    st.lists(st.sampled_from(["Token: ", "a1b2c3d4e5", "\n", "|", "---", "`", " ", "known", f"sk-{LONG}"]))
)
def test_a_known_value_never_survives_and_lines_keep_their_numbers(pieces):
    text = "".join(pieces)
    result = masked(text, ["known"])
    assert ("known" in result, result.count("\n")) == (False, text.count("\n"))
