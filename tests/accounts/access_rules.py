from tests.access import ADMIN, ANYONE, EVERY_METHOD, NOBODY, OWNER, SIGNED_IN, Rule, admin_rules
from venus_site.accounts.services import link_create, token_create


def arrange(world):
    token_create(user=world.owner)
    world.args |= {
        "token_id": world.owner.tokens.get().pk,
        "secret": link_create(user=world.owner).split("/")[-2],
        "uidb36": world.owner.pk,
        "key": "never-sent",
    }


RULES = {
    "account": Rule(SIGNED_IN, EVERY_METHOD),
    "account-delete": Rule(SIGNED_IN, EVERY_METHOD),
    "account-export": Rule(SIGNED_IN, "POST"),
    "invite": Rule(ADMIN, "GET POST"),
    "judge": Rule(ADMIN, "GET POST"),
    "token-create": Rule(SIGNED_IN, "POST"),
    "token-revoke": Rule(OWNER, "POST"),
    "sign-in-link": [Rule(ANYONE), Rule(NOBODY, args={"secret": "never-sent"})],
    "account_login": Rule(ANYONE, EVERY_METHOD),
    "account_logout": Rule(ANYONE, "GET POST"),
    "account_inactive": Rule(ANYONE),
    "account_signup": Rule(ANYONE, EVERY_METHOD),
    "account_email_verification_sent": Rule(ANYONE),
    "account_confirm_email": Rule(ANYONE),
    "account_reset_password": Rule(ANYONE, EVERY_METHOD),
    "account_reset_password_done": Rule(ANYONE),
    "account_reset_password_from_key": Rule(ANYONE, EVERY_METHOD),
    "account_reset_password_from_key_done": Rule(ANYONE),
    **admin_rules("accounts/user", ADMIN, lambda w: w.owner.pk, add=NOBODY, shows=("email",)),
}
