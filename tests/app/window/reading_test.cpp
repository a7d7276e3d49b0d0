// The questions that the window asks before it reads a file.

#include "engine/study/origin.hpp"
#include "tests/app/window/driver.hpp"

#include <QComboBox>
#include <QPushButton>
#include <QTableWidget>

#include <filesystem>

namespace residua::test {
namespace {

class Reading : public Window {
protected:
    void awaitQuestion(const QString& words) {
        ASSERT_TRUE(eventually([&] { return shows(words); }));
    }
    QTableWidget& preview() { return dynamic_cast<QTableWidget&>(control("Preview")); }
    QPushButton& openButton() { return *window->findChildren<QPushButton*>("open").back(); }
    const Study& study() { return workspace().study(); }
    void accept() {
        const auto before = study().problem;
        openButton().click();
        ASSERT_TRUE(eventually([&] { return study().problem != before; }));
    }
};

TEST_F(Reading, ColumnsAndTheEncodingArePickedInAPreview) {
    drop(folder.write("imports.csv", "id,module,needs\n1,Zo\xeb,B\n2,B,Zo\xeb\n3,B,C\n"));
    awaitQuestion("How is imports.csv to be read?");
    EXPECT_EQ(preview().item(0, 1)->text(), "Zo\ufffd");
    choose("Encoding", "Western (windows-1252)");
    EXPECT_EQ(preview().item(0, 1)->text(), "Zoë");
    EXPECT_EQ(preview().horizontalHeaderItem(1)->text(), "From\nmodule");
    emit preview().cellClicked(0, 1);
    emit preview().cellClicked(0, 1);
    EXPECT_FALSE(openButton().isEnabled()) << "both ends are one column";
    choose("To", "needs");
    EXPECT_EQ(preview().horizontalHeaderItem(0)->text(), "Not used\nid");
    accept();
    EXPECT_EQ(study().problem->input->graph->names, (std::vector<std::string>{"Zoë", "B", "C"}));
    EXPECT_EQ(study().origin->load.columns, (std::vector<std::string>{"2", "3"}));
}

TEST_F(Reading, TheKindCanBeChosenWhereTheRulesWouldNotAsk) {
    trigger("Open a table…");
    chooseFile(folder.write("square.txt", "0 1 0 0\n0 0 1 0\n1 0 0 0\n0 0 1 0\n"));
    awaitQuestion("How is square.txt to be read?");
    EXPECT_EQ(dynamic_cast<QComboBox&>(control("Read as")).currentData(), "dense");
    choose("Read as", "A graph: the table is its adjacency matrix");
    accept();
    EXPECT_EQ(study().problem->input->graph->adjacency.edges(), 4);
}

TEST_F(Reading, AFileFromOutsideTheFolderNeedsLeave) {
    std::filesystem::create_directory(folder.path("job"));
    folder.write("nodes.txt", "1,0,0\n2,1,0\n3,1,1\n4,0,1\n");
    const std::string deck =
        folder.write("job/plate.inp", "*NODE\n*INCLUDE, INPUT=../nodes.txt\n*ELEMENT, TYPE=CPS4\n1,1,2,3,4\n");
    open("poisson2d:2");
    workspace().changeSetup({.mesh = deck}, "Attach a mesh");
    awaitQuestion("plate.inp includes a file from outside its folder");
    click("Allow outside files");
    ASSERT_TRUE(eventually([&] { return study().problem->setup.mesh == deck; }));

    workspace().open(deck);
    awaitQuestion("plate.inp includes a file from outside its folder");
    EXPECT_TRUE(dynamic_cast<QPushButton&>(control("Cancel", 1)).isDefault());
    click("Allow outside files");
    ASSERT_TRUE(eventually([&] { return study().problem->input->name == "plate.inp"; }));
    EXPECT_TRUE(study().origin->load.allowsOutsideFiles);
}

} // namespace
} // namespace residua::test
