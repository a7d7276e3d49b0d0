#pragma once

#include "engine/model/finding.hpp"
#include "engine/run/treatments.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

namespace residua::cli {

/// Keys keep their order, and a number that is not finite is written as null.
using Json = nlohmann::ordered_json;

inline Json toJson(const std::vector<Finding>& findings) {
    Json list = Json::array();
    for (const Finding& finding : findings) {
        constexpr std::ptrdiff_t mostListed = 100'000;
        const std::vector where(finding.where.begin(),
                                finding.where.begin() + std::min(mostListed, std::ssize(finding.where)));
        Json runs = Json::array();
        for (const RemedyRun& run : finding.runs)
            runs.push_back({{"label", run.label},
                            {"flags", run.degree != 0 ? "--degree " + std::to_string(run.degree)
                                                      : "-m " + run.method + flagsOf(run.treatments)}});
        list.push_back({{"code", finding.code},
                        {"severity", severityName(finding.severity)},
                        {"message", finding.message},
                        {"remedy", finding.remedy},
                        {"where", where},
                        {"where_count", finding.where.size()},
                        {"try", runs}});
    }
    return list;
}

inline void printJson(const Json& json) {
    std::puts(json.dump(2, ' ', false, Json::error_handler_t::replace).c_str());
}

} // namespace residua::cli
