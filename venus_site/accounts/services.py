import hashlib
import secrets
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import RESTRICT, ForeignObjectRel
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from evaluations.editors import EDITORS
from uploads.services import photos_delete_all
from uploads.services.quota import lock_account
from venus.errors import Refused
from venus_site.accounts.models import ApiToken, SignInLink, User

SIGN_IN_LIFE = timedelta(days=1)
INVITATION_LIFE = timedelta(days=7)


def digest(secret: str) -> str:
    """Our secrets are random and long, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@transaction.atomic
def owner_account() -> User:
    """The owner, made on first use."""
    owner = User.objects.filter(is_owner=True).first()
    if owner is None:
        try:
            with transaction.atomic():
                owner = User.objects.create_user("", is_owner=True, is_superuser=True)
        except IntegrityError:  # Another process started at the same moment.
            return User.objects.get(is_owner=True)
        editor_appoint(user=owner)
    return owner


def account_named(email: str) -> User:
    user = User.objects.filter(email=_address(email)).first()
    if user is None:
        raise Refused(
            _("No account has the address %(email)s. Make one with: venus invite %(email)s")
            % {"email": email}
        )
    return user


def editor_appoint(*, user: User) -> None:
    user.groups.add(Group.objects.get_or_create(name=EDITORS)[0])
    user.is_staff = True
    user.save(update_fields=["is_staff"])


def editor_dismiss(*, user: User) -> None:
    user.groups.remove(*user.groups.filter(name=EDITORS))
    user.is_staff = user.is_superuser
    user.save(update_fields=["is_staff"])


@transaction.atomic
def account_invite(*, email: str, editor: bool = False) -> str:
    """Returns the path of the invitation's link."""
    email = _address(email)
    user = User.objects.filter(email=email).first() or User.objects.create_user(email)
    # Whoever set that password may have typed in an address that is not theirs.
    if user.has_usable_password():
        raise Refused(
            _(
                "%(email)s has an account already. For a link, run: venus login %(email)s\n"
                "To make them an editor, go to /admin/accounts/user/."
            )
            % {"email": email}
        )
    if editor:
        editor_appoint(user=user)
    _record_address(user, verified=True)
    return link_create(user=user, life=INVITATION_LIFE)


@transaction.atomic
def credentials_set(*, user: User, email: str, password: str) -> None:
    """An empty `password` keeps the present one."""
    if email != user.email:
        user.email = email
        _record_address(user, verified=user.is_owner)
    if password:
        user.set_password(password)
        user.links.all().delete()
    user.save(update_fields=["email", "password"])


def account_delete(*, user: User) -> None:
    # Late, since it loads the queue, which commands that only sign someone in can do without.
    from contests.services import contest_delete

    for contest in user.contests.all():
        contest_delete(contest=contest)
    photos_delete_all(owner=user)
    with transaction.atomic():
        # An upload may have finished in the meantime. From here on, none can.
        lock_account(user)
        photos_delete_all(owner=user)
        _anonymize_decisions(user)
        user.delete()


def _anonymize_decisions(user: User) -> None:
    """What an editor decided for others must last, so it passes to an account with no name."""
    for relation in User._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel) and relation.on_delete is RESTRICT:
            name = relation.field.name
            decided = relation.field.model._base_manager.filter(**{name: user})
            if decided.exists():
                stand_in, _made = User.objects.get_or_create(
                    email=f"former-editor-{user.pk}@deleted.invalid", is_active=False
                )
                decided.update(**{name: stand_in})


def link_create(*, user: User, life: timedelta = SIGN_IN_LIFE) -> str:
    """Returns the link's path."""
    if not user.is_active:
        raise Refused(_("The account of %(user)s is switched off.") % {"user": user})
    now = timezone.now()
    SignInLink.objects.filter(expires_at__lte=now).delete()
    secret = secrets.token_hex(20)  # No punctuation, which terminals and chats cut off links.
    SignInLink.objects.create(user=user, digest=digest(secret), expires_at=now + life)
    return reverse("sign-in-link", args=[secret])


def link_redeem(*, secret: str) -> User | None:
    link = SignInLink.objects.filter(
        digest=digest(secret), expires_at__gt=timezone.now(), user__is_active=True
    ).first()
    # Of two requests at once, only one deletes the row.
    return link.user if link and link.delete()[0] else None


def token_create(*, user: User) -> str:
    secret = f"venus_{secrets.token_hex(24)}"
    ApiToken.objects.create(user=user, digest=digest(secret), ending=secret[-4:])
    return secret


def _address(email: str) -> str:
    address = email.strip().lower()
    try:
        validate_email(address)
    except ValidationError:
        raise Refused(_("“%(email)s” is not an email address.") % {"email": email}) from None
    return address


def _record_address(user: User, *, verified: bool) -> None:
    """allauth signs in, and resets passwords, by its own table of addresses."""
    EmailAddress.objects.filter(user=user).delete()
    EmailAddress.objects.create(user=user, email=user.email, primary=True, verified=verified)
