/* glTF files that must be refused, quickly and by their cause. */
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "support/check.h"
#include "support/gltf_writer.h"
#include "support/scratch.h"

#define PLAIN GLTF_MESH("", "")

TEST(a_required_extension_is_refused_and_an_optional_one_is_warned_of) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    assert_contains(gltf_try(PLAIN ",'extensionsRequired':['KHR_materials_unlit','KHR_texture_basisu']")->error.message,
                    "KHR_texture_basisu");
    const Loaded *loaded = gltf_load(PLAIN ",'extensionsUsed':['ACME_folds','KHR_materials_sheen']");
    assert_warned(loaded, "ACME_folds");
    assert_int_equal(loaded->scene.warning_count, 1);
}

TEST(a_reference_to_what_is_not_there_is_refused_with_its_place) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    GLTF_WHOLES(uint8_t, GLTF_UBYTE, "SCALAR", "", 0, 1, 3);
    GLTF_FLOATS("VEC4", 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    gltf_raw_accessor("'bufferView':0,'byteOffset':4,'componentType':5126,'type':'VEC3','count':3");
    gltf_raw_accessor("'bufferView':0,'componentType':5126,'type':'VEC3','count':2");
    gltf_raw_accessor("'bufferView':0,'componentType':5126,'type':'VEC3','count':-1");
    static const char *const CASES[][2] = {
        {GLTF_MESH("", ",'indices':1"), "meshes[0]: primitives[0]: it uses vertex 3, but there are 3"},
        {GLTF_MESH("", ",'indices':2"), "not unsigned integers"},
        {GLTF_MESH("", ",'indices':9"), "accessors[9], but there are 6"},
        {GLTF_MESH("", ",'material':0"), "materials[0], but there are 0"},
        {GLTF_MESH("", ",'mode':7"), "'mode'"},
        {GLTF_MESH(",'NORMAL':1", ""), "NORMAL: accessors[1] has 1 numbers"},
        {GLTF_MESH(",'NORMAL':3", ""), "accessors[3]: it counts 3 elements, but its buffer view has room for 2"},
        {GLTF_MESH(",'NORMAL':4", ""), "NORMAL has 2 elements"},
        {GLTF_MESH(",'NORMAL':5", ""), "'count' to be a whole number"},
        {GLTF_MESH(",'JOINTS_0':2,'WEIGHTS_0':2", "") ",'skins':[{'joints':[0]}],'nodes':[{'mesh':0,'skin':0}]",
         "joint 7, but its skin has 1"},
        {PLAIN ",'nodes':[{'mesh':0,'children':[1]},{'children':[0]}]", "holds itself"},
        {PLAIN ",'nodes':[{'children':[1,1]},{'mesh':0}]", "has a parent already"},
        {PLAIN ",'nodes':[{'mesh':0}],'animations':[{'samplers':[{'input':0,'output':4}],'channels':[{'sampler':0,"
               "'target':{'node':0,'path':'scale'}}]}]",
         "animations[0]: channels[0]: it has 9 keys"},
        {PLAIN ",", "a.gltf:1:"}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_contains(gltf_try(CASES[i][0])->error.message, CASES[i][1]);
}

TEST(a_small_file_cannot_ask_for_vast_memory) {
    NEEDS_GLTF();
    gltf_raw_accessor("'componentType':5126,'type':'VEC3','count':300000000");
    gltf_raw_accessor("'componentType':5126,'type':'VEC3','count':1e14");
    assert_contains(gltf_try(PLAIN)->error.message, "unpacks to more than the limit");
    assert_contains(gltf_try(GLTF_MESH("", ",'mode':0"))->error.message, "more points than the limit");
    assert_contains(gltf_try("'meshes':[{'primitives':[{'attributes':{'POSITION':1}}]}]")->error.message,
                    "more triangles than the limit");
}

TEST(the_json_or_its_buffer_cut_at_any_length_is_refused) {
    NEEDS_GLTF();
    GLTF_TRIANGLE();
    gltf_write(PLAIN);
    static const char *const FILES[] = {"data.bin", "a.gltf"};
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        for (off_t length = (off_t)read_all(FILES[i]).size; length-- > 0;) {
            assert_int_equal(truncate(FILES[i], length), 0);
            assert_contains(try_file("a.gltf")->error.message, i == 1 && length == 0 ? "empty" : "cut short");
        }
}

TEST(a_uri_leads_to_no_server_and_no_pipe) {
    NEEDS_GLTF();
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(bind(server, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(server, 1), 0);
    assert_int_equal(getsockname(server, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    GLTF_TRIANGLE();
    gltf_write(GLTF_MESH("", ",'material':0") ",'materials':[{'normalTexture':{'index':0}}],'textures':[{'source':0}],"
                                              "'images':[{'uri':'picture'}]");
    shell("sed -i 's|picture|http://127.0.0.1:%d/a.png|' a.gltf", ntohs(address.sin_port));
    assert_warned(load_file("a.gltf"), "on the network");
    shell("sed 's|data.bin|http://127.0.0.1:%d/other.bin|' a.gltf >b.gltf", ntohs(address.sin_port));
    assert_contains(try_file("b.gltf")->error.message, "on the network");
    assert_int_equal(poll(&(struct pollfd){server, POLLIN, 0}, 1, 0), 0);
    close(server);
    shell("rm data.bin; mkfifo data.bin");
    assert_contains(try_file("a.gltf")->error.message, "data.bin");
    shell("rm data.bin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_required_extension_is_refused_and_an_optional_one_is_warned_of),
        cmocka_unit_test(a_reference_to_what_is_not_there_is_refused_with_its_place),
        cmocka_unit_test(a_small_file_cannot_ask_for_vast_memory),
        cmocka_unit_test(the_json_or_its_buffer_cut_at_any_length_is_refused),
        cmocka_unit_test(a_uri_leads_to_no_server_and_no_pipe),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
