#pragma once

#include "engine/io/source.hpp"

namespace residua {

/// Text as the readers want it: no byte order mark, UTF-8 in place of UTF-16, and line feeds where old Macs end lines
/// with returns. The result points into `raw` or, if its bytes had to change, into `storage`.
Source plainText(const Source& raw, SharedBytes& storage);

} // namespace residua
