"""Measures how often an outside agent reports a success that an app's data does not show.

`runner` takes an agent through the `cases`, under the `caps`. Each run is one trial in an `app`: the clinic (`trial`)
or the user's own (`own_app`). `score` adds the runs up. It may import `clinic` and the packages below it, but not
`bench` or `cli`.
"""
