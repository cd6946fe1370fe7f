from django import forms


class PartForm(forms.Form):
    # Pages on plain http cannot hash.
    sha256 = forms.RegexField(r"\A[0-9a-f]{64}\Z", required=False)


class BeginForm(PartForm):
    name = forms.CharField(required=False)
    size = forms.IntegerField(min_value=0)
