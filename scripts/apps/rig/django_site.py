"""A Django project in an app's folder."""

from apps.rig.servers import ONLY_ITSELF

SETTINGS = """
SECRET_KEY = "for invented data only"
DEBUG = True
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "office.urls"
STATIC_URL = "static/"
TIME_ZONE = "UTC"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "office.sqlite"}}
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
INSTALLED_APPS = [
    "django.contrib." + name for name in "admin auth contenttypes sessions messages staticfiles".split()
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "office.offline",
]
TEMPLATES = [{
    "BACKEND": "django.template.backends.django.DjangoTemplates",
    "APP_DIRS": True,
    "OPTIONS": {"context_processors": [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]},
}]
"""
OFFLINE = f"""
def offline(respond):
    def with_policy(request):
        response = respond(request)
        response["Content-Security-Policy"] = "{ONLY_ITSELF}"
        return response
    return with_policy
"""
WSGI = f"""{OFFLINE}
import sys
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.views.static import serve

class WithCollectedFiles(StaticFilesHandler):
    def serve(self, request):
        return serve(request, self.file_path(request.path), document_root=settings.STATIC_ROOT)

settings.MIDDLEWARE = [*settings.MIDDLEWARE, "__main__.offline"] if sys.argv[2:] else settings.MIDDLEWARE
run("127.0.0.1", int(sys.argv[1]), WithCollectedFiles(get_wsgi_application()), threading=True)
"""


def serve_collected(app, python, path, *, offline=False):
    """Serves a project that has its own settings, and its STATIC_ROOT. `offline` adds the content security policy."""
    app.serve(python, app.write("serve.py", WSGI), app.port, *["offline"] * offline, path=path)


def serve_django(app, programs, *, settings, seed, path, **modules):
    """`modules` are the sources in the package `office`, which has at least `urls`."""
    modules |= {"__init__": OFFLINE, "settings": f"{SETTINGS}LANGUAGE_CODE = {app.language!r}\n{settings}"}
    for name, source in modules.items():
        app.write(f"office/{name}.py", source)
    app.environment["DJANGO_SETTINGS_MODULE"] = "office.settings"
    app.seed(programs / "python", source=f"import django\ndjango.setup()\n{seed}")
    app.serve(programs / "python", "-m", "django", "runserver", "--noreload", f"127.0.0.1:{app.port}", path=path)
    app.database = f"sqlite:///{app.folder}/office.sqlite"
