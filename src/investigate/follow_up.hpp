#pragma once

#include "investigate/axis.hpp"

namespace culprit::investigate {

// What every search goes on to do, along whichever axis it ran: descends from each culprit along the finer
// axes, explains each finding, and tries a regression's revert on the bad end, as far as the config asks for
// that.
void follow_up(const Investigation& investigation, const Revision& bad, engine::Searched& searched);

}  // namespace culprit::investigate
