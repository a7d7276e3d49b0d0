#pragma once

#include "engine/io/source.hpp"

namespace residua {

/// Text as the readers want it: UTF-8 in place of the encoding that a byte order mark or else the options name, no such
/// mark, and line feeds where old Macs end lines with returns. The result points into `raw` or, if its bytes had to
/// change, into `storage`.
Source plainText(const Source& raw, SharedBytes& storage);

} // namespace residua
