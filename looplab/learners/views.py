from flask import Blueprint

from looplab.learners.identity import renew_cookie

blueprint = Blueprint("learners", __name__)
blueprint.after_app_request(renew_cookie)
