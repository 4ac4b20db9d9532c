"""Which controls around a list may turn its page."""

from screens import buttons

from surefoot.match.pages import Pagers
from surefoot.screen import Listing, Neighbour, Screen, Side


def test_a_bare_arrow_beside_a_longer_list_is_not_tried_for_the_hits_of_a_search():
    (arrow,) = buttons("»").elements

    def onward(size):
        other = Listing("sidebar", size, above=Side(controls=(Neighbour(arrow.ref),)))
        return Pagers(Screen(elements=(arrow,), listings=(Listing("hits", 3), other)), {"hits"}).onward(1)

    assert onward(15) is None
    assert onward(4).control == arrow
