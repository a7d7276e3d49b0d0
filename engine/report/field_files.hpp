#pragma once

#include "engine/report/export_job.hpp"

namespace residua {

/// VTU: every field of the selected run at the selected iteration, and those of the other runs under longer names.
void writeFields(const ExportJob& job);

/// PVD: the selected run's stored frames, with the iteration as the time. Their VTU files go to a folder beside it.
/// However it is interrupted, the PVD file names the whole of the earlier series or the whole of the new one.
void writeFieldSeries(const ExportJob& job);
/// What a series replaces beside its PVD file: each step that it may have, or the folder if that is not there yet.
std::vector<std::string> seriesFiles(const std::string& path);

} // namespace residua
