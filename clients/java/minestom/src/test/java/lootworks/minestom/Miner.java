package lootworks.minestom;

import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Player;
import net.minestom.server.instance.block.BlockFace;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.network.ConnectionManager;
import net.minestom.server.network.ConnectionState;
import net.minestom.server.network.packet.client.play.ClientPlayerActionPacket;
import net.minestom.server.network.packet.server.SendablePacket;
import net.minestom.server.network.packet.server.configuration.SelectKnownPacksPacket;
import net.minestom.server.network.player.GameProfile;
import net.minestom.server.network.player.PlayerConnection;

/** A simulated player. It has no socket, but joins and digs through the server's usual packets. */
final class Miner extends PlayerConnection {
    private final Pos place;
    private int dug;

    Miner(int number) {
        place = new Pos(200.5 + number % 20 * 8, Town.GROUND, 0.5 + number / 20 * 8);
        dug = number;
    }

    /** Waits for the player's save, so it must run on a virtual thread, as a real login does. */
    void join(String name) {
        ConnectionManager connections = MinecraftServer.getConnectionManager();
        Player player = connections.createPlayer(this, new GameProfile(Sessions.idOf(name), name));
        connections.doConfiguration(player, true);
        player.setRespawnPoint(place);
        setClientState(ConnectionState.PLAY);
        setServerState(ConnectionState.PLAY);
        connections.transitionConfigToPlay(player);
    }

    /** Puts the mine's next block at its feet, and breaks it. */
    void dig() {
        Player player = getPlayer();
        BlockVec block = place.asBlockVec();
        player.setItemInMainHand(ItemStack.of(Material.DIAMOND_PICKAXE));
        player.getInstance().setBlock(block, Town.ore(30 + dug++ % 11, Town.GROUND, 0));
        player.addPacketToQueue(
                new ClientPlayerActionPacket(
                        ClientPlayerActionPacket.Status.FINISHED_DIGGING, block, BlockFace.TOP, 0));
    }

    @Override
    public void sendPacket(SendablePacket packet) {
        if (packet instanceof SelectKnownPacksPacket) {
            MinecraftServer.getSchedulerManager()
                    .scheduleNextTick(
                            () ->
                                    receiveKnownPacksResponse(
                                            List.of(SelectKnownPacksPacket.MINECRAFT_CORE)));
        }
        if (getPlayer() != null) {
            getPlayer().refreshAnswerKeepAlive(true);
        }
    }

    @Override
    public SocketAddress getRemoteAddress() {
        return InetSocketAddress.createUnresolved("localhost", 0);
    }
}
